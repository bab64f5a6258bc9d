package reprise.toolchain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.campaign.Placement;
import reprise.campaign.Shape;
import reprise.campaign.SiteOverrides;
import reprise.campaign.Text;

class LauncherTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OPEN_MPI|mpirun|2|1|1|PACKED|2|mpirun --oversubscribe -n 2",
        "OPEN_MPI|mpirun|8|1|1|PACKED|2|mpirun --oversubscribe --mca mpi_yield_when_idle 1"
            + " --bind-to none -n 8",
        "OPEN_MPI|mpirun --bind-to core|8|1|1|PACKED|2|mpirun --bind-to core --oversubscribe --mca"
            + " mpi_yield_when_idle 1 -n 8",
        "OPEN_MPI|mpirun|7|2|1|PACKED|0|mpirun --map-by ppr:4:node -n 7",
        "OPEN_MPI|mpirun|8|2|4|SPREAD|0|mpirun --bind-to none --map-by node -n 8",
        "HYDRA|mpiexec|8|2|1|PACKED|0|mpiexec -ppn 4 -n 8",
        "HYDRA|mpiexec|8|2|1|SPREAD|0|mpiexec -ppn 1 -n 8",
        "SRUN|srun --mpi=pmix|8|2|2|SPREAD|0|srun --mpi=pmix --kill-on-bad-exit=1 --export=ALL"
            + " --cpus-per-task=2 --distribution=cyclic -n 8",
        "JSRUN|jsrun|8|2|3|PACKED|0|jsrun --tasks_per_rs 1 --cpu_per_rs 3 --rs_per_host 4 -n 8",
        "CUSTOM|aprun -n ${processes} -N ${ranks_per_node} -d ${threads}|8|2|3|PACKED|0|aprun -n 8"
            + " -N 4 -d 3"
      })
  void buildsTheCommand(
      Launcher.Kind kind,
      String given,
      int processes,
      int nodes,
      int threads,
      Placement placement,
      int localCores,
      String expected) {
    var launcher =
        new Launcher(
            kind,
            Arrays.stream(given.split(" "))
                .map(word -> Text.parse(word, SiteOverrides.LAUNCHER_VARIABLES))
                .toList());

    assertThat(
            launcher.command(new Shape(processes, nodes, threads, placement), localCores).stream()
                .map(Text::toString)
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void noLauncherMeansOneProcess() {
    var none = new Launcher(Launcher.Kind.NONE, List.of());

    assertThat(none.command(new Shape(1, 0, 1, Placement.PACKED), 2)).isEmpty();
    assertThatThrownBy(() -> none.command(new Shape(4, 0, 1, Placement.PACKED), 2))
        .hasMessageContaining("one process, not 4");
  }
}
