package reprise.campaign;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchLineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mpirun -np 4 ./solver -n 7                       | mpirun                           | ./solver -n 7
          mpiexec --mca btl self -n 4 --oversubscribe lmp  | mpiexec --mca btl self --oversubscribe | lmp
          srun -N 2 --ntasks=4 --mpi=pmix ./a              | srun -N 2 --mpi=pmix             | ./a
          mpirun -x A=1 --bind-to core -n4 python3 a.py    | mpirun -x A=1 --bind-to core     | python3 a.py
          """)
  void tellsTheLauncherFromTheProgram(String line, String launcher, String command) {
    assertThat(LaunchLine.parse(List.of(line.split(" "))))
        .isEqualTo(new LaunchLine(List.of(launcher.split(" ")), "4", List.of(command.split(" "))));
  }

  @Property(seed = "14", tries = 300)
  void anyArgumentComesThroughTheWrittenFileAsTyped(@ForAll long seed) throws IOException {
    List<String> pieces =
        List.of(
            "a", " ", "-", ": ", "#", "'", "\"", "\\", "${x}", "$", "{", "]", ",", "\n", "\t", "é",
            "\u0085", "\u007f", "\u2028", "😀", "null", "~", "*", "010");
    String argument =
        new Random(seed)
            .ints(Math.floorMod(seed, 5), 0, pieces.size())
            .mapToObj(pieces::get)
            .collect(joining());

    Campaign campaign =
        LaunchLine.parse(List.of("mpirun", "-n", "2", "./solver", argument))
            .draft(null, List.of())
            .read(List.of());

    assertThat(
            ((Workload.Program) campaign.cells().get(0).experiment().workload())
                .command()
                .value()
                .get(1)
                .resolve(Map.of()))
        .isEqualTo(argument);
  }

  @Test
  void aMistakeIsNamedByWhatWasTyped() {
    assertThatThrownBy(
            () ->
                LaunchLine.parse(List.of("mpirun", "-np", "four", "./a"))
                    .draft("0", List.of())
                    .read(List.of()))
        .hasMessageContainingAll(
            "--runs: runs: '0' must be", "the number of ranks: processes: 'four' is not a number");
    assertThatThrownBy(() -> LaunchLine.parse(List.of("mpirun", "./a")).draft(null, List.of()))
        .hasMessageContaining("how many ranks");
  }
}
