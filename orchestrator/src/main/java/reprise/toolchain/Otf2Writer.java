package reprise.toolchain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import reprise.files.BadInputException;
import reprise.graph.IndexedRun;
import reprise.process.Processes;
import reprise.scheduler.Commands;
import reprise.viewer.Otf2Records;

/** Writes OTF2 archives, through a small program that is built with the user's OTF2 library. */
public final class Otf2Writer {
  private static final List<String> SOURCES = List.of("writer.c");
  private static final String FIND_LIBRARY =
      "otf2-config --cflags --ldflags --libs || pkg-config --cflags --libs otf2";

  private final Path program;

  public Otf2Writer(Consumer<String> notices) throws IOException {
    JobEnvironment environment = JobEnvironment.ofUser();
    Commands.Reply library = environment.runOnHost(List.of("bash", "-pc", FIND_LIBRARY));
    Optional<PlainCompiler> compiler = PlainCompiler.find(environment, new BuildCache(notices));
    if (!library.succeeded() || compiler.isEmpty()) {
      throw new BadInputException(
          "this needs a C compiler, and OTF2 3.0 or later where otf2-config or pkg-config finds it;"
              + " on Debian, install libopen-trace-format2-dev and pkg-config");
    }
    List<String> flags =
        Stream.of(library.out().split("\\s+")).filter(flag -> !flag.isEmpty()).toList();
    BuildCache.Built built =
        compiler
            .get()
            .build(
                new BuildCache.Target(
                    "the OTF2 writer",
                    "writer",
                    "otf2",
                    SOURCES,
                    BuildCache.optionsFor(SOURCES, List.of(), flags)));
    program = built.folder().resolve(built.file());
  }

  /** Makes {@code traces.otf2} and its files in a folder that has none of them. */
  public void write(IndexedRun run, Path folder) throws IOException {
    Path records =
        Files.createTempFile(Files.createDirectories(folder), "records", null).toAbsolutePath();
    try {
      Otf2Records.write(run, records);
      var request =
          new Commands.Request(
              List.of(program.toString(), "."), records, unchanged -> {}, List.of());
      Commands.Reply reply = Processes.run(request, folder, Duration.ofDays(1));
      if (!reply.succeeded()) {
        throw new IOException("The OTF2 library failed: " + reply.text());
      }
    } finally {
      Files.delete(records);
    }
  }
}
