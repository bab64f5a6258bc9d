package reprise.toolchain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import reprise.campaign.Benchmark;
import reprise.scheduler.Commands;
import reprise.site.UserFolders;
import reprise.storage.BadInputException;
import reprise.storage.Bundled;
import reprise.storage.Fingerprint;
import reprise.storage.Folders;
import reprise.storage.Publication;

/** Builds the bundled C sources with a site's {@code mpicc}, and caches them for the user. */
public final class Compiler {
  public static final String TRACER = "libreprise-trace.so";

  /** Those with a header of the same name. */
  private static final List<String> TRACER_MODULES =
      List.of(
          "call_paths",
          "calls",
          "checksum",
          "collectives",
          "communicators",
          "messages",
          "modules",
          "noise",
          "requests",
          "sites",
          "streams",
          "table",
          "trace_file");

  private static final List<String> TRACER_OTHERS =
      List.of(
          "lifecycle.c",
          "unmodelled.c",
          "wrappers.c",
          "format.h",
          "settings.h",
          "wrapper.h",
          "functions.def",
          "unmodelled.def",
          "exports.map");

  /** MPI lets a program ask for its version without starting. */
  private static final String PROBE =
      """
      #include <mpi.h>
      #include <stdio.h>
      int main(void) {
        char version[MPI_MAX_LIBRARY_VERSION_STRING];
        int length;
        return MPI_Get_library_version(version, &length) || puts(version) < 0;
      }
      """;

  /** A built file, alone with its sources in a folder named by all that went into it. */
  public record Built(String fingerprint, Path folder, String file) {}

  private final List<String> mpicc;
  private final JobEnvironment environment;
  private final Path cache = UserFolders.cache().resolve("builds");
  private final Consumer<String> notices;
  private final Map<String, Built> built = new HashMap<>();
  private final String version;
  private final String mpiVersion;
  private final String identity;

  /** Links a small program to learn which MPI library the compiler really uses. */
  Compiler(List<String> mpicc, JobEnvironment environment, Consumer<String> notices)
      throws IOException {
    this.mpicc = mpicc;
    this.environment = environment;
    this.notices = notices;
    Path scratch = scratchFolder();
    try {
      Files.writeString(scratch.resolve("probe.c"), PROBE);
      compile(scratch, List.of("probe.c", "-o", "probe"));
      version =
          environment
              .run(withCompiler(List.of("--version")), scratch)
              .out()
              .lines()
              .findFirst()
              .orElse("");
      mpiVersion =
          environment
              .run(List.of("./probe"), scratch)
              .out()
              .lines()
              .findFirst()
              .orElse("")
              .replaceAll("\\s+", " ")
              .strip();
      Executable probe = Executable.find("./probe", scratch, environment);
      identity =
          Fingerprint.of(
              version,
              Fingerprint.ofAll(mpicc.subList(1, mpicc.size())),
              probe.librariesFingerprint());
    } finally {
      Folders.delete(scratch);
    }
  }

  public String version() {
    return version;
  }

  /** Empty where programs of this compiler cannot run here. */
  public String mpiVersion() {
    return mpiVersion;
  }

  /** Changes with the compiler and with the content of the MPI library. */
  public String identity() {
    return identity;
  }

  public Built tracer() throws IOException {
    List<String> sources =
        Stream.concat(
                TRACER_MODULES.stream().flatMap(module -> Stream.of(module + ".c", module + ".h")),
                TRACER_OTHERS.stream())
            .toList();
    List<String> options =
        new ArrayList<>(
            List.of(
                "-std=gnu11",
                "-D_GNU_SOURCE",
                "-O2",
                "-fPIC",
                "-shared",
                "-Wl,--version-script=exports.map"));
    sources.stream().filter(source -> source.endsWith(".c")).forEach(options::add);
    options.addAll(List.of("-ldl", "-pthread"));
    return build("tracer", sources, options, TRACER);
  }

  public Built pattern(Benchmark pattern) throws IOException {
    String unit = pattern.id() + ".c";
    return build(
        "patterns",
        List.of("pattern.h", "pattern.c", unit),
        List.of("-std=gnu11", "-O1", "-g", "-fno-optimize-sibling-calls", "pattern.c", unit),
        pattern.id());
  }

  private Built build(String bundle, List<String> sources, List<String> options, String product)
      throws IOException {
    Built known = built.get(product);
    if (known != null) {
      return known;
    }
    Map<String, String> texts = new TreeMap<>();
    sources.forEach(source -> texts.put(source, Bundled.text(bundle + "/" + source)));
    String fingerprint =
        Fingerprint.of(identity, Fingerprint.ofAll(options), Fingerprint.ofMap(texts));
    var result = new Built(fingerprint, cache.resolve(fingerprint), product);
    Publication.folder(
        result.folder(),
        draft -> {
          notices.accept(
              "Compiling "
                  + (product.equals(TRACER) ? "the tracer" : product)
                  + " with "
                  + mpicc.get(0)
                  + ".");
          for (Map.Entry<String, String> source : texts.entrySet()) {
            Files.writeString(draft.resolve(source.getKey()), source.getValue());
          }
          compile(
              draft,
              Stream.concat(
                      options.stream(),
                      Stream.of("-fdebug-prefix-map=" + draft.toRealPath() + "=.", "-o", product))
                  .toList());
        });
    built.put(product, result);
    return result;
  }

  private Path scratchFolder() {
    try {
      return Files.createTempDirectory(Files.createDirectories(cache), Publication.DRAFT_PREFIX);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot write to the build cache "
              + cache
              + "; set XDG_CACHE_HOME to a folder that you own");
    }
  }

  private void compile(Path folder, List<String> options) throws IOException {
    Commands.Reply reply = environment.run(withCompiler(options), folder);
    if (reply.exitCode() == 127) {
      throw new BadInputException(
          "the MPI compiler '"
              + mpicc.get(0)
              + "' was not found. Install MPI (Debian: openmpi-bin and libopenmpi-dev), or set"
              + " 'modules' or 'mpicc' in the site file.");
    }
    if (!reply.succeeded()) {
      throw new BadInputException(
          String.join(" ", mpicc)
              + " cannot build an MPI program; check 'modules' and 'mpicc' in the site file. It"
              + " said:\n"
              + reply.text());
    }
  }

  private List<String> withCompiler(List<String> options) {
    return Stream.concat(mpicc.stream(), options.stream()).toList();
  }
}
