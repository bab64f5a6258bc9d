package reprise.runner;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reprise.directory.JobEnd;
import reprise.files.RawNames;
import reprise.process.Processes;

/** Talks with keeper/keeper.c, which describes the orders and the answers. */
final class CompiledKeeper implements Keeper {
  private static final int LENGTH_DIGITS = 10;

  private final Process process;
  private final OutputStream orders;
  private final InputStream answers;

  CompiledKeeper(Path program, Path root, Map<String, String> environment, List<String> processors)
      throws IOException {
    List<String> words = new ArrayList<>(List.of(program.toString()));
    words.addAll(processors);
    process = Processes.startWithOpenInput(words, environment, root);
    orders = process.getOutputStream();
    answers = process.getInputStream();
  }

  @Override
  public Exit run(Command command, @Nullable Watch watch) throws IOException {
    send(orderFor(command, watch != null));
    int letter = next();
    for (boolean isEnding = false; letter == '.'; letter = next()) {
      if (!isEnding && watch != null && shouldEnd(watch)) {
        isEnding = true;
        send(new byte[] {'e'});
      }
    }
    var line = new StringBuilder();
    for (; letter != '\n'; letter = next()) {
      line.append((char) letter);
    }
    if (line.charAt(0) == '!') {
      throw new IOException(line.substring(1));
    }
    String[] numbers = line.toString().split(" ", -1);
    return new Exit(
        Integer.parseInt(numbers[0]),
        Long.parseLong(numbers[1]),
        Long.parseLong(numbers[2]),
        Long.parseLong(numbers[3]),
        numbers[4].equals("1"));
  }

  /** If the watch fails, the command must be gone before its folder is removed. */
  private boolean shouldEnd(Watch watch) throws IOException {
    try {
      return watch.shouldEnd();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private static byte[] orderFor(Command command, boolean wantsTicks) {
    List<String> fields =
        new ArrayList<>(
            List.of(
                String.valueOf(command.limitMillis() * 1000),
                (wantsTicks ? "t" : "") + (command.fixesAddresses() ? "a" : ""),
                command.folder().toString(),
                command.streams().input().toString(),
                command.streams().output().toString(),
                command.streams().errors().toString(),
                command.program(),
                String.valueOf(command.words().size())));
    fields.addAll(command.words());
    for (Map.Entry<String, String> variable : command.variables().entrySet()) {
      fields.add(variable.getKey() + "=" + variable.getValue());
    }
    // A NUL would end its field early, and shift all others.
    fields.replaceAll(field -> field.replace("\0", ""));
    byte[] text = RawNames.encode(String.join("\0", fields) + "\0");
    String length = String.valueOf(text.length);
    byte[] head = ("s" + "0".repeat(LENGTH_DIGITS - length.length()) + length).getBytes(US_ASCII);
    byte[] order = new byte[head.length + text.length];
    System.arraycopy(head, 0, order, 0, head.length);
    System.arraycopy(text, 0, order, head.length, text.length);
    return order;
  }

  private void send(byte[] order) throws IOException {
    try {
      orders.write(order);
      orders.flush();
    } catch (IOException e) {
      throw whyGone();
    }
  }

  private int next() throws IOException {
    int letter = answers.read();
    if (letter < 0) {
      throw whyGone();
    }
    return letter;
  }

  /** A signal that is meant for the job ends it without a word. */
  private IOException whyGone() throws IOException {
    process.onExit().join();
    String said = RawNames.decode(process.getErrorStream().readAllBytes()).strip();
    return said.isEmpty() || process.exitValue() > Judge.KILLED_BY_SIGNAL
        ? new InterruptedIOException()
        : new JobStopped(JobEnd.Reason.BLOCKED, "Runs cannot be started on this node: " + said);
  }

  @Override
  public String plainRoot() {
    return "/proc/" + process.pid() + "/cwd";
  }

  /** Destroying the process itself would close its pipes under the thread that reads them. */
  @Override
  public void dismiss() {
    process.toHandle().destroy();
  }

  @Override
  public void close() {
    dismiss();
    process.onExit().join();
  }
}
