package reprise.toolchain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import reprise.files.BadInputException;
import reprise.files.Bundled;
import reprise.files.Fingerprint;
import reprise.files.Publication;
import reprise.site.UserFolders;

/** Builds bundled C sources, and keeps what it has built for the user. */
public final class BuildCache {
  /** A built file, alone with its sources in a folder named by all that went into it. */
  public record Built(String fingerprint, Path folder, String file) {}

  /**
   * One thing to build.
   *
   * @param title what the user is told is being compiled; empty to say nothing
   * @param bundle the sources' folder in the jar
   * @param options with the names of the C files
   */
  record Target(
      String title, String file, String bundle, List<String> sources, List<String> options) {}

  /** Runs a compiler in a folder, and refuses to go on if that fails. */
  @FunctionalInterface
  interface Compilation {
    void run(Path folder, List<String> options) throws IOException;
  }

  private final Path cache = UserFolders.cache().resolve("builds");
  private final Map<String, Built> built = new HashMap<>();
  private final Consumer<String> notices;

  BuildCache(Consumer<String> notices) {
    this.notices = notices;
  }

  /** {@code identity} changes with all that the compiler adds to the sources. */
  Built build(Target target, String compiler, String identity, Compilation compilation)
      throws IOException {
    Built known = built.get(identity + target.file());
    if (known != null) {
      return known;
    }
    Map<String, String> texts = new TreeMap<>();
    target
        .sources()
        .forEach(source -> texts.put(source, Bundled.text(target.bundle() + "/" + source)));
    String fingerprint =
        Fingerprint.of(identity, Fingerprint.ofAll(target.options()), Fingerprint.ofMap(texts));
    var result = new Built(fingerprint, cache.resolve(fingerprint), target.file());
    createCache();
    Publication.folder(
        result.folder(),
        draft -> {
          if (!target.title().isEmpty()) {
            notices.accept("Compiling " + target.title() + " with " + compiler + ".");
          }
          for (Map.Entry<String, String> source : texts.entrySet()) {
            Publication.text(draft.resolve(source.getKey()), source.getValue());
          }
          compilation.run(
              draft,
              Stream.concat(
                      target.options().stream(),
                      Stream.of(
                          "-fdebug-prefix-map=" + draft.toRealPath() + "=.", "-o", target.file()))
                  .toList());
        });
    built.put(identity + target.file(), result);
    return result;
  }

  Path scratchFolder() throws IOException {
    createCache();
    return Files.createTempDirectory(cache, Publication.DRAFT_PREFIX);
  }

  private void createCache() {
    if (!(cache.toFile().mkdirs() || Files.isDirectory(cache)) || !Files.isWritable(cache)) {
      throw new BadInputException(
          "cannot write to the build cache "
              + cache
              + "; set XDG_CACHE_HOME to a folder that you own");
    }
  }

  /** The C files of modules that each have a header, and other files. */
  static List<String> sourcesOf(List<String> modules, List<String> others) {
    return Stream.concat(
            modules.stream().flatMap(module -> Stream.of(module + ".c", module + ".h")),
            others.stream())
        .toList();
  }

  /** The options for the sources' C files, between those that go before and after them. */
  static List<String> optionsFor(List<String> sources, List<String> before, List<String> after) {
    return Stream.of(
            List.of("-std=gnu11", "-D_GNU_SOURCE", "-O2"),
            before,
            sources.stream().filter(source -> source.endsWith(".c")).toList(),
            after)
        .flatMap(List::stream)
        .toList();
  }
}
