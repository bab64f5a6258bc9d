package reprise.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.StreamPumper;
import org.apache.commons.exec.launcher.CommandLauncherFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reprise.files.TextFiles;
import reprise.scheduler.Commands;

/** The one place that starts processes. When Reprise is interrupted, all of them are ended. */
public final class Processes {
  private static final Logger LOG = LoggerFactory.getLogger(Processes.class);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
  private static final Duration GRACE = Duration.ofSeconds(15);

  /** Newest first, so that a waiting job is ended before the one that it waits for. */
  private static final Deque<Process> STARTED = new ArrayDeque<>();

  private static final Map<String, String> ANSWERED = new ConcurrentHashMap<>();

  private static volatile Map<String, String> inherited = System.getenv();
  private static boolean shuttingDown;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Processes::endAll));
  }

  private Processes() {}

  /** The environment that the user started Reprise in, without what its launcher set for Java. */
  public static Map<String, String> userEnvironment() {
    Map<String, String> environment = new HashMap<>(inherited);
    for (String variable : List.of("LC_ALL", "MALLOC_ARENA_MAX", "_JAVA_SR_SIGNUM")) {
      String original = environment.remove("REPRISE_USER_" + variable);
      if (original != null) {
        environment.compute(variable, (name, ours) -> original.isEmpty() ? null : original);
      }
    }
    environment.putAll(ANSWERED);
    return environment;
  }

  /** Takes the output of {@code env -0} for the user's environment from now on. */
  public static void inheritFrom(Path listing) throws IOException {
    Map<String, String> variables = new HashMap<>();
    Pattern.compile("([^=\0]+)=([^\0]*)\0")
        .matcher(TextFiles.read(listing))
        .results()
        .forEach(variable -> variables.put(variable.group(1), variable.group(2)));
    inherited = variables;
  }

  /** Runs a command that talks with the user. As a job of its own, it alone gets their Ctrl-C. */
  public static void runAtTerminal(List<String> words) throws IOException {
    var command =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of("bash", "-pc", "[[ ! -t 0 ]] || set -m; \"$@\"; exit", "bash"),
                    words.stream())
                .toList());
    command.environment().clear();
    command.environment().putAll(userEnvironment());
    command.inheritIO().start().onExit().join();
  }

  /** Adds a variable that the user was asked for to the environment of all later commands. */
  public static void export(String name, String value) {
    ANSWERED.put(name, value);
  }

  /** Runs a command, found on the given environment's {@code PATH}, and collects its output. */
  public static Commands.Reply run(Commands.Request request, Path folder, Duration timeout)
      throws IOException {
    Map<String, String> environment = userEnvironment();
    request.environment().accept(environment);
    List<String> words =
        new ArrayList<>(
            List.of(
                "bash",
                "-pc",
                "exec -- \"$@\" <\"$0\"",
                request.stdin() == null ? "/dev/null" : request.stdin().toString()));
    words.addAll(request.words());
    LOG.debug("running {}", request.words());
    Process process = startWithOpenInput(words, environment, folder);
    process.getOutputStream().close();
    var out = new Capture(process.getInputStream());
    var err = new Capture(process.getErrorStream());
    try {
      long deadline = System.nanoTime() + timeout.toNanos();
      boolean finished = true;
      while (!process.waitFor(LOOK_AGAIN.toMillis(), TimeUnit.MILLISECONDS)) {
        if (System.nanoTime() - deadline > 0
            || request.giveUpOn().stream().anyMatch((out.soFar() + err.soFar())::contains)) {
          finished = false;
          kill(process.toHandle());
        }
      }
      var reply = new Commands.Reply(process.exitValue(), out.all(), err.all(), finished);
      LOG.debug(
          "{} exited with {}: {}", request.words().get(0), reply.exitCode(), reply.err().strip());
      return reply;
    } catch (InterruptedException e) {
      kill(process.toHandle());
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  public static synchronized Process startWithOpenInput(
      List<String> words, Map<String, String> environment, Path folder) throws IOException {
    if (shuttingDown) {
      throw new InterruptedIOException();
    }
    // Words that are added one by one would lose the spaces at their ends.
    var line =
        new CommandLine(words.get(0)) {
          @Override
          public String[] toStrings() {
            return words.toArray(String[]::new);
          }
        };
    Process process = CommandLauncherFactory.createVMLauncher().exec(line, environment, folder);
    STARTED.removeIf(earlier -> !earlier.isAlive());
    STARTED.push(process);
    return process;
  }

  /** For tidying up, which has to be done even while Reprise is being interrupted. */
  public static void runEvenIfInterrupted(List<String> words) throws IOException {
    var command = new ProcessBuilder(words).redirectErrorStream(true);
    command.environment().clear();
    command.environment().putAll(userEnvironment());
    Process process = command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    process.onExit().completeOnTimeout(process, GRACE.toMillis(), TimeUnit.MILLISECONDS).join();
    process.destroyForcibly();
  }

  public static void sleep(Duration time) throws InterruptedIOException {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private static void kill(ProcessHandle process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private static synchronized void endAll() {
    shuttingDown = true;
    STARTED.forEach(Process::destroy);
    for (Process process : STARTED) {
      process.onExit().completeOnTimeout(process, GRACE.toMillis(), TimeUnit.MILLISECONDS).join();
      if (process.isAlive()) {
        kill(process.toHandle());
      }
    }
  }

  /** Drains a pipe as it fills, so that the process never blocks on it. */
  private static final class Capture {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final Thread reader;

    Capture(InputStream pipe) {
      reader = new Thread(new StreamPumper(pipe, bytes));
      reader.setDaemon(true);
      reader.start();
    }

    String soFar() {
      return bytes.toString(UTF_8);
    }

    /** A daemon that the command left behind may hold the pipe open for ever. */
    String all() throws InterruptedException {
      reader.join(2000);
      return soFar();
    }
  }
}
