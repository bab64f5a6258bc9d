package reprise.process;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import reprise.scheduler.Commands;
import reprise.text.Shell;

class ProcessesTest {
  private static Commands.Reply bash(String script, Duration timeout, String... giveUpOn)
      throws IOException {
    return Processes.run(
        new Commands.Request(
            List.of("bash", "-c", script), null, environment -> {}, List.of(giveUpOn)),
        Path.of("."),
        timeout);
  }

  @Property(seed = "10", tries = 30)
  void quotedWordsComeOutOfARealShellAsTheyWentIn(
      @ForAll @Size(min = 1) List<@CharRange(from = 1, to = '~') String> words) throws IOException {
    Commands.Reply reply = bash("printf '%s\\0' " + Shell.quoteAll(words), Duration.ofMinutes(1));

    assertThat(reply.out()).isEqualTo(words.stream().map(word -> word + "\0").collect(joining()));
  }

  @Test
  void aCommandThatDoesNotAnswerIsEnded() throws IOException {
    assertThat(bash("sleep 600", Duration.ofMillis(100)).finished()).isFalse();
  }

  @Test
  void aCommandThatSaysItWillOnlyWaitIsEndedWithItsChildren() throws Exception {
    Commands.Reply reply =
        bash("sleep 600 & echo $!; echo retrying >&2; wait", Duration.ofMinutes(10), "retrying");

    assertThat(reply.finished()).isFalse();
    Path commandLine = Path.of("/proc", reply.out().strip(), "cmdline");
    assertThat(bash("cat " + commandLine, Duration.ofMinutes(1)).out()).isEmpty();
  }
}
