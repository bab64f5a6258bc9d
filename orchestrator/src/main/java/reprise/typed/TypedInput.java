package reprise.typed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reprise.files.BadInputException;
import reprise.text.Numbers;

/** Reprise's own standard input, which each run of a typed line gets from its start. */
public final class TypedInput {
  private static final Path DESCRIPTOR = Path.of("/proc/self/fd/0");
  private static final long MOST_BYTES = 1L << 30;

  /** For a pipe that ssh or a CI keeps open, and will most likely never write to. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** For a program before Reprise in a pipeline, which may take a while to print. */
  private static final Duration PIPELINE_PATIENCE = Duration.ofSeconds(10);

  private final AtomicLong received = new AtomicLong();
  private final CompletableFuture<Long> end = new CompletableFuture<>();
  private final Consumer<String> notices;
  private @Nullable Path spool;
  private long taken;

  public TypedInput(Consumer<String> notices) {
    this.notices = notices;
  }

  /** The file that standard input was redirected from, if all of it is still to be read. */
  public static Optional<Path> redirectedFile() throws IOException {
    if (!Files.isRegularFile(DESCRIPTOR)
        || !Files.readString(Path.of("/proc/self/fdinfo/0")).matches("(?s)pos:\\s+0\\n.*")) {
      return Optional.empty();
    }
    Path file = Files.readSymbolicLink(DESCRIPTOR);
    Path here = Path.of("").toAbsolutePath();
    // A here-document's file has no name any more, and a closed descriptor is reused by Java.
    return Optional.of(file)
        .filter(Files::exists)
        .filter(path -> !path.startsWith(System.getProperty("java.home")))
        .map(path -> path.startsWith(here) ? here.relativize(path) : path);
  }

  /**
   * A file with what has come through a pipe once that has ended or fallen silent. Empty for a
   * terminal, and if nothing came.
   */
  public Optional<Path> piped() throws IOException {
    if (!Files.exists(DESCRIPTOR)
        || Files.readSymbolicLink(DESCRIPTOR).toString().matches("/dev/(pts/|tty|null|console).*")
        || Files.readSymbolicLink(DESCRIPTOR).startsWith(System.getProperty("java.home"))) {
      return Optional.empty();
    }
    Path all = spool == null ? startReading() : spool;
    Duration patience = hasWriterInPipeline() ? PIPELINE_PATIENCE : PATIENCE;
    do {
      taken = received.get();
    } while (!endsWithin(patience) && received.get() > taken);
    if (end.isDone()) {
      taken = received.get();
    } else if (taken > 0 || patience.equals(PIPELINE_PATIENCE)) {
      notices.accept(
          "Standard input is open, but has been silent for "
              + patience.toSeconds()
              + " s. The runs get the "
              + Numbers.counted(taken, "byte")
              + " that came so far.");
    }
    return taken > 0 ? Optional.of(all) : Optional.empty();
  }

  /** Whether more has come since {@link #piped} was asked, so that runs did not get all of it. */
  public boolean hasGrown() {
    return received.get() > taken;
  }

  private Path startReading() throws IOException {
    Path file = Files.createTempFile("reprise-input-", null);
    file.toFile().deleteOnExit();
    spool = file;
    var reader = new Thread(() -> copyTo(file));
    reader.setDaemon(true);
    reader.start();
    return file;
  }

  private void copyTo(Path file) {
    try (OutputStream out = Files.newOutputStream(file)) {
      byte[] buffer = new byte[1 << 16];
      for (int read = System.in.read(buffer); read >= 0; read = System.in.read(buffer)) {
        out.write(buffer, 0, read);
        if (received.addAndGet(read) > MOST_BYTES) {
          throw new BadInputException(
              "standard input is longer than the limit of 1 GiB for a pipe; redirect it from a"
                  + " file");
        }
      }
      end.complete(received.get());
    } catch (IOException | BadInputException e) {
      end.completeExceptionally(e);
    }
  }

  private boolean endsWithin(Duration time) throws IOException {
    try {
      end.get(time.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw new BadInputException(String.valueOf(requireNonNull(e.getCause()).getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** A program of the same pipeline has the pipe as its standard output. */
  private static boolean hasWriterInPipeline() throws IOException {
    Path pipe = Files.readSymbolicLink(DESCRIPTOR);
    return ProcessHandle.allProcesses().anyMatch(process -> writesTo(process, pipe));
  }

  private static boolean writesTo(ProcessHandle process, Path pipe) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/fd/1")).equals(pipe);
    } catch (IOException e) {
      return false;
    }
  }
}
