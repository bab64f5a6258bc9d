package reprise.plan;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.files.BadInputException;
import reprise.toolchain.Executable;
import reprise.toolchain.JobEnvironment;

/** Makes an archive's programs load the libraries that were packed with them. */
final class PackedLibraries {
  private static final Pattern LIBRARY = Pattern.compile("(?s).*\\.so(\\.[0-9]+)*");

  private PackedLibraries() {}

  /** What the loader's variables have to start with. {@code files} holds all of the archive's. */
  static Map<String, String> loaderVariables(Path files, JobEnvironment environment)
      throws IOException {
    List<Path> all;
    try (Stream<Path> found =
        Files.find(files, Integer.MAX_VALUE, (path, attributes) -> attributes.isRegularFile())) {
      all = found.sorted().toList();
    }
    List<Path> libraries =
        all.stream().filter(path -> LIBRARY.matcher(path.toString()).matches()).toList();
    if (libraries.isEmpty()) {
      return Map.of();
    }
    if (files.toString().matches("(?s).*[:;\\s].*")) {
      throw new BadInputException(
          "The archive has libraries, which the loader cannot take from a path with a space or a"
              + " colon. Give -o another directory.");
    }
    String searchPath =
        libraries.stream()
            .map(library -> String.valueOf(library.getParent()))
            .distinct()
            .collect(joining(":"));

    // An RPATH comes before LD_LIBRARY_PATH (ld.so(8)), and this machine may have something there.
    Set<String> preloads = new LinkedHashSet<>();
    JobEnvironment searching = environment.with(Map.of("LD_LIBRARY_PATH", searchPath));
    for (Path program : all.stream().filter(Files::isExecutable).toList()) {
      for (String loaded : Executable.librariesOf(program.toString(), files, searching)) {
        Path packed = Path.of(files + loaded).normalize();
        if (libraries.contains(packed) && Files.mismatch(packed, Path.of(loaded)) >= 0) {
          preloads.add(packed.toString());
        }
      }
    }
    return preloads.isEmpty()
        ? Map.of("LD_LIBRARY_PATH", searchPath)
        : Map.of("LD_LIBRARY_PATH", searchPath, "LD_PRELOAD", String.join(":", preloads));
  }
}
