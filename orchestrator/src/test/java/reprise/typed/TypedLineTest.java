package reprise.typed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.campaign.Campaign;
import reprise.campaign.Workload;
import reprise.toolchain.LauncherLine;

class TypedLineTest {
  private static List<String> words(String line) {
    return List.of(line.split(" "));
  }

  private static String experimentOf(String line) throws IOException {
    return new TypedLine(words(line))
        .draft(null, List.of())
        .text()
        .lines()
        .skip(4)
        .map(String::strip)
        .collect(joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mpirun -np 4 ./solver -n 7                      | mpirun                                 | ./solver -n 7
          mpiexec --mca btl self -n 4 --oversubscribe lmp | mpiexec --mca btl self --oversubscribe | lmp
          srun -N 2 --ntasks=4 --mpi=pmix ./a             | srun -N 2 --mpi=pmix                   | ./a
          mpirun -x A=1 --bind-to core -n4 python3 a.py   | mpirun -x A=1 --bind-to core           | python3 a.py
          mpiexec -genv A=1 -genv B 2 -n 4 ./a            | mpiexec -genv A=1 -genv B 2            | ./a
          mpiexec -n 4 -iface lo ./a                      | mpiexec -iface lo                      | ./a
          srun -n 4 -c 2 --cpu-bind cores ./a             | srun -c 2 --cpu-bind cores             | ./a
          srun -n 4 -J test ./a                           | srun -J test                           | ./a
          mpirun -c 4 ./a                                 | mpirun                                 | ./a
          aprun -n 4 -N 2 -cc depth -d 2 ./a              | aprun -N 2 -cc depth -d 2              | ./a
          mpirun -n 4 --new-option value ./a              | mpirun --new-option value              | ./a
          mpirun -n 4 --new-switch env -i ./a             | mpirun --new-switch                    | env -i ./a
          mpirun --new-option env -n 4 ./a                | mpirun --new-option env                | ./a
          """)
  void tellsTheLauncherFromTheProgram(
      String line, String launcher, String command, @TempDir Path folder) throws IOException {
    assertThat(LauncherLine.parse(words(line), folder))
        .isEqualTo(new LauncherLine(words(launcher), "4", List.of(words(command))));
  }

  @Test
  void aFileOfProgramsIsLikeProgramsWithColons(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("programs"), "# two\n-np 1 ./a x\n\n-np 08 ./b");

    assertThat(LauncherLine.parse(words("mpirun --app programs"), folder))
        .isEqualTo(new LauncherLine(words("mpirun"), "9", List.of(words("./a x"), words("./b"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mpirun -np 2 ./a                     | command: [./a]; processes: [2]
          time env A=1 B=$x mpirun -np 2 ./a   | command: [./a]; processes: [2]; env: {A: 1, B: "$$x"}
          A=1 mpirun -x A=2 -np 2 ./a          | script: "mpirun -x 'A=2' -np 2 ./a"; processes: [2]; env: {A: 1}
          mpirun -np 1 ./a : -np 2 ./b         | script: "mpirun -np 1 ./a : -np 2 ./b"; processes: [3]
          mpirun -np 2 -wdir sub ./a           | script: "mpirun -np 2 -wdir sub ./a"; processes: [2]
          mpirun ./a                           | script: "mpirun ./a"; processes: [any]
          nice -n 5 mpiexec -n 2 ./a           | script: "nice -n 5 mpiexec -n 2 ./a"; processes: [2]
          """)
  void aLineBecomesACommandOrElseAScript(String line, String experiment) throws IOException {
    assertThat(experimentOf(line)).isEqualTo(experiment);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mpirun -np 3 ./a >log 2>&1                         | 3
          N=5; echo starting mpirun now; srun -n "$N" ./a    | 5
          mpiexec -n ${1:-2} ./a # or mpirun -np 9           | 6
          RUN="mpirun -np ${RANKS_OF_A_TEST:-7}"; $RUN ./a   | 7
          mpirun -np $(nproc) ./a                            | any
          if x; then mpirun -np 2 a; else mpirun -np 4 a; fi | any
          """)
  void aJobScriptsRanksAreTakenOnlyWhereTheyArePlain(
      String code, String ranks, @TempDir Path folder) throws IOException {
    Path script = Files.writeString(folder.resolve("job"), "#!/bin/sh\n" + code);

    assertThat(experimentOf(script + " 6")).endsWith("processes: [" + ranks + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          . ${LIBRARY:?}; together ./a            | script
          source "${LIBRARY?unset}"; twice ./a    | script
          . $LIBRARY; $STARTER -n 4 ./a           | script
          . ${LIBRARY:?}; alone ./a               | command
          cp $LIBRARY .; together ./a             | command
          """)
  void aSourcedFunctionsLauncherCountsWhereItIsCalled(
      String code, String kind, @TempDir Path folder) throws IOException {
    Path library =
        Files.writeString(
            folder.resolve("functions"),
            """
            STARTER=srun
            alone() { "$@"; }
            together()
            {
              local starter=mpirun
              [ -n "$1" ] || { return 1; }
              "$starter" -n "${ranks:?}" "$@"
            }
            function twice { together "$1"; together "$1"; }
            """);
    Path script = Files.writeString(folder.resolve("job"), "#!/bin/sh\n" + code);
    assertThat(script.toFile().setExecutable(true)).isTrue();

    assertThat(
            new TypedLine(List.of("LIBRARY=" + library, script.toString()))
                .draft(null, List.of("4"))
                .text())
        .contains("    " + kind + ": ");
  }

  @Property(seed = "14", tries = 100)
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
        new TypedLine(List.of("mpirun", "-n", "2", "./solver", argument))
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
                new TypedLine(List.of("mpirun", "-np", "four", "./a"))
                    .draft("0", List.of())
                    .read(List.of()))
        .hasMessageContainingAll(
            "--runs: runs: '0' must be", "the number of ranks: processes: 'four' is not a number");
    assertThatThrownBy(() -> new TypedLine(List.of("mpirun", "-np", "2")).draft(null, List.of()))
        .hasMessage("no program that can be run follows mpirun -np 2");
    assertThatThrownBy(
            () -> new TypedLine(List.of("mpirun", "-np", "2", "./a")).draft(null, List.of("4")))
        .hasMessageContaining("given twice");
  }
}
