package reprise.runner;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one command at a time, and leaves no process of it behind, even if the runner is killed. */
interface Keeper extends AutoCloseable {
  Path NOTHING = Path.of("/dev/null");

  /**
   * One thing to run.
   *
   * @param words the first is the name that the program is called by
   * @param variables besides the job's own
   * @param limitMillis 0 for none
   */
  record Command(
      String program,
      List<String> words,
      Map<String, String> variables,
      Path folder,
      Streams streams,
      long limitMillis,
      boolean fixesAddresses) {
    static Command of(
        List<String> words, Map<String, String> variables, Path folder, Streams streams) {
      return new Command(words.get(0), words, variables, folder, streams, 0, false);
    }

    Command within(long millis) {
      return new Command(program, words, variables, folder, streams, millis, fixesAddresses);
    }
  }

  /** The files of a command's three standard streams. */
  record Streams(Path input, Path output, Path errors) {}

  /** Its elapsed time is without that for which the job was suspended. */
  record Exit(
      int code, long startedMicros, long elapsedMicros, long suspendedMicros, boolean timedOut) {}

  /** Looks at a command four times a second. */
  @FunctionalInterface
  interface Watch {
    boolean shouldEnd() throws IOException;
  }

  /**
   * Returns once the command and all that it has started have ended.
   *
   * @throws java.io.InterruptedIOException if the job is being ended
   */
  Exit run(Command command, @Nullable Watch watch) throws IOException;

  /** A name for the results directory that has no space and no colon, for as long as this lives. */
  String plainRoot();

  /** Ends the command, if there is one, and takes no more. Any thread may call it. */
  void dismiss();

  /** Waits until all its processes have ended. */
  @Override
  void close();
}
