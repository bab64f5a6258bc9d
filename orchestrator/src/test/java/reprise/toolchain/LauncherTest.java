package reprise.toolchain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
        "OPEN_MPI|mpirun --map-by slot:PE=2|4|1|2|PACKED|2|mpirun --map-by slot:PE=2"
            + " --oversubscribe --mca mpi_yield_when_idle 1 -n 4",
        "OPEN_MPI|mpirun --nooversubscribe|2|1|1|PACKED|2|mpirun --nooversubscribe -n 2",
        "OPEN_MPI|mpirun -N 4|8|2|1|PACKED|0|mpirun -N 4 -n 8",
        "HYDRA|mpiexec -perhost 2|8|2|1|PACKED|0|mpiexec -perhost 2 -n 8",
        "SRUN|srun -c2 -m plane=2 -K0 --export=A|8|2|1|PACKED|0|srun -c2 -m plane=2 -K0 --export=A"
            + " -n 8",
        "SRUN|srun|2|1|1|PACKED|4|srun --kill-on-bad-exit=1 --export=ALL -n 2",
        "JSRUN|jsrun -c 7 -r 6|12|2|1|PACKED|0|jsrun -c 7 -r 6 --tasks_per_rs 1 -n 12",
        "HYDRA|mpiexec|8|2|1|PACKED|0|mpiexec -ppn 4 -n 8",
        "HYDRA|mpiexec|8|2|1|SPREAD|0|mpiexec -ppn 1 -n 8",
        "SRUN|srun --mpi=pmix|8|2|2|SPREAD|0|srun --mpi=pmix --kill-on-bad-exit=1 --export=ALL"
            + " --cpus-per-task=2 --distribution=cyclic -n 8",
        "JSRUN|jsrun|8|2|3|PACKED|0|jsrun --tasks_per_rs 1 --cpu_per_rs 3 --bind packed:3"
            + " --rs_per_host 4 -n 8",
        "FLUX|flux run|8|2|2|SPREAD|0|flux run --setopt=exit-on-error --cores-per-task=2 --nodes=2"
            + " --taskmap=cyclic -n 8",
        "FLUX|flux run -c4 -o exit-timeout=1s|2|1|1|PACKED|0|flux run -c4 -o exit-timeout=1s -n 2",
        "PALS|mpiexec|8|2|3|PACKED|0|mpiexec --ppn 4 --depth 3 --cpu-bind depth -n 8",
        "PALS|mpiexec --cpu-bind numa|8|2|3|SPREAD|0|mpiexec --cpu-bind numa -n 8",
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
            launcher
                .command(new Shape(processes, nodes, threads, placement), localCores, 0)
                .stream()
                .map(Text::toString)
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void noLauncherMeansOneProcess() {
    var none = new Launcher(Launcher.Kind.NONE, List.of());

    assertThat(none.command(new Shape(1, 0, 1, Placement.PACKED), 2, 0)).isEmpty();
    assertThatThrownBy(() -> none.command(new Shape(4, 0, 1, Placement.PACKED), 2, 0))
        .hasMessageContaining("one process, not 4");
  }

  @Test
  void anExportedSettingIsNotOverridden() {
    Launcher launcher =
        new Launcher(Launcher.Kind.OPEN_MPI, List.of(Text.literal("mpirun")))
            .with(
                Map.of(
                    "OMPI_MCA_mpi_yield_when_idle",
                    "0",
                    "OMPI_MCA_hwloc_base_binding_policy",
                    "core"));

    assertThat(launcher.command(new Shape(8, 1, 1, Placement.PACKED), 2, 0))
        .map(Text::toString)
        .containsExactly("mpirun", "--oversubscribe", "-n", "8");
  }

  @ParameterizedTest
  @CsvSource({
    "SRUN, srun -c 2 -N 4, 4, 2",
    "SRUN, srun --cpus-per-task=3 --ntasks-per-node=3, 3, 3",
    "OPEN_MPI, mpirun --map-by slot:PE=2, 0, 2",
    "HYDRA, mpiexec -ppn 4, 2, 1"
  })
  void theAllocationHasWhatTheOptionsAskFor(Launcher.Kind kind, String given, int nodes, int cpus) {
    var launcher = new Launcher(kind, Arrays.stream(given.split(" ")).map(Text::literal).toList());

    assertThat(launcher.enlarged(new Shape(8, 0, 1, Placement.PACKED)))
        .isEqualTo(new Shape(8, nodes, cpus, Placement.PACKED));
  }

  @Test
  void ranksThatShareAGpuShareAResourceSet() {
    var jsrun = new Launcher(Launcher.Kind.JSRUN, List.of(Text.literal("jsrun")));

    assertThat(jsrun.command(new Shape(16, 2, 3, Placement.PACKED), 0, 4))
        .map(Text::toString)
        .containsExactly(
            "jsrun --np 16 --cpu_per_rs 6 --bind packed:3 --gpu_per_rs 1 --rs_per_host 4 -n 8"
                .split(" "));
  }

  @Test
  void intelMpiIsToldToObeyThePlacementThatItIsGiven() {
    var hydra = new Launcher(Launcher.Kind.HYDRA, List.of(Text.literal("mpiexec")));

    assertThat(hydra.defaults(hydra.command(new Shape(8, 2, 1, Placement.PACKED), 0, 0)))
        .containsExactly("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0");
    assertThat(hydra.defaults(hydra.command(new Shape(8, 0, 1, Placement.PACKED), 0, 0))).isEmpty();
  }
}
