package reprise.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.directory.RunRecord.Outcome;

class JudgeTest {
  @TempDir Path traces;

  /** A rank is "RANK/SIZE", with a star if its trace is open, or just "RANK" if it left none. */
  private void launch(int number, String ranks) throws IOException {
    Path folder = Files.createDirectory(MpiLaunch.folderIn(traces, number));
    Files.writeString(folder.resolve("ranks"), ranks.replaceAll("(/\\S+)?( |$)", "\n").strip());
    int files = 0;
    for (String rank : ranks.split(" ", -1)) {
      if (rank.contains("/")) {
        String name = rank.replace("/", "-of-").replace("*", "") + ".x" + files++;
        Files.createFile(
            folder.resolve("rank-" + name + (rank.endsWith("*") ? ".open" : ".closed")));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2, false, 0/2 1/2, FINISHED",
    "2, false, 0/2 1/2*, UNFINISHED",
    "2, false, 0/2 1, UNFINISHED",
    "2, false, 0/1 0/1, WRONG_WORLD",
    "4, false, 0/2 1/2, WRONG_WORLD",
    "2, false, 0/2 1/2 0/2 1/2, MANY_WORLDS",
    "2, false, 0 1, UNTRACED",
    "2, false, '', UNTRACED",
    "0, true, '', FINISHED",
    "0, true, 0, FINISHED",
    "0, true, 0 1, UNTRACED",
    "1, true, 0/3 1/3 2/3, FINISHED",
    "0, true, 0/1 0/1, WRONG_WORLD",
    "4, false, 0/1;0 1 2 3;0/2 1/2, FINISHED",
    "0, true, 0/2 1/2*;0/2 1/2, UNFINISHED",
    "0, true, 0/2 1/2;0/1 0/1, WRONG_WORLD"
  })
  void aRunHasFinishedOnlyIfEachLaunchClosedOneWholeWorld(
      int processes, boolean mayLackMpi, String launches, Outcome expected) throws IOException {
    int number = 0;
    for (String ranks : launches.isEmpty() ? new String[0] : launches.split(";", -1)) {
      launch(++number, ranks);
    }

    assertThat(new Judge(true, mayLackMpi, processes).of(MpiLaunch.allIn(traces)))
        .isEqualTo(expected);
  }

  @Test
  void onlyLaunchesThatRanSideBySideAreOrderedByTheirLines() throws IOException {
    int number = 0;
    for (String line : "z c b a y x".split(" ", -1)) {
      launch(++number, "0/1");
      Files.writeString(MpiLaunch.folderIn(traces, number).resolve("line"), line + "\0solver\0");
    }
    Files.writeString(
        traces.resolve("order"), "+1 -1 +2 +3 -2 +4 -3 -4 +5 -5 +6".replace(' ', '\n'));

    assertThat(MpiLaunch.allIn(traces))
        .extracting(MpiLaunch::number)
        .containsExactly(1, 4, 3, 2, 5, 6);
    assertThat(MpiLaunch.running(traces)).containsExactly(6);
  }
}
