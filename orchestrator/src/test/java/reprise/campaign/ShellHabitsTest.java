package reprise.campaign;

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
import org.junit.jupiter.params.provider.ValueSource;
import reprise.files.Publication;

/** What people write in YAML as they would at a prompt means that, or is refused with its cause. */
class ShellHabitsTest {
  @TempDir Path folder;

  private Experiment read(String keys) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("c.yaml"), "experiments:\n  - tracing: off\n" + keys.indent(4));
    return CampaignReader.read(file, List.of()).cells().get(0).experiment();
  }

  private List<String> command(String written) throws IOException {
    return ((Workload.Program) read("command: " + written).workload())
        .command().value().stream().map(Text::toString).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LD_LIBRARY_PATH | /opt/x:$LD_LIBRARY_PATH | /opt/x:${env.LD_LIBRARY_PATH}
          LD_LIBRARY_PATH | $ORIGIN/../lib          | $ORIGIN/../lib
          A               | ~/x:~/y:a~/z            | HOME/x:HOME/y:a~/z
          A               | out-$run-$processes     | out-${run}-${processes}
          A               | pa$$word 5$ $(id)       | pa$word 5$ $(id)
          """)
  void aValueOfEnvMayUseVariablesAndTheHomeFolder(String name, String value, String meaning)
      throws IOException {
    assertThat(read("command: a\nenv: {" + name + ": '" + value + "'}").env().get(name))
        .hasToString(meaning.replace("HOME", System.getenv("HOME")));
  }

  @Test
  void aSearchPathThatIsUnsetAddsNoEmptyEntry() {
    Text value = EnvValue.parse("P", "/a:$P:/b", List.of());

    assertThat(EnvValue.withoutUnsetSelf("P", value, Map.of())).hasToString("/a:/b");
    assertThat(EnvValue.withoutUnsetSelf("P", value, Map.of("P", "/p")).resolve(Map.of("P", "/p")))
        .isEqualTo("/a:/p:/b");
  }

  @Property(seed = "31", tries = 300)
  void anyValueCanBeWrittenLiterally(@ForAll long seed) {
    List<String> pieces = List.of("$", "$$", "{", "}", "a", "run", "_", " ", "1");
    String value =
        new Random(seed)
            .ints(Math.floorMod(seed, 7), 0, pieces.size())
            .mapToObj(pieces::get)
            .collect(joining());

    assertThat(EnvValue.parse("A", EnvValue.literal(value), List.of("run")).resolve(Map.of()))
        .isEqualTo(value);
  }

  @Test
  void anUnquotedPatternStandsForTheFilesThatMatch() throws IOException {
    for (String name : List.of("b.dat", "a ${x}.dat", ".hidden.dat", "data/c.dat")) {
      Publication.text(folder.resolve(name), "");
    }

    assertThat(command("cat *.dat '*.dat' */?.dat 2*3 a["))
        .containsExactly("cat", "a $${x}.dat", "b.dat", "*.dat", "data/c.dat", "2*3", "a[");
    assertThat(command("[cat, data/*.dat, 'data/*.dat', '*.none']"))
        .containsExactly("cat", "data/c.dat", "data/*.dat", "*.none");
    assertThatThrownBy(() -> command("[cat, '*.dat']"))
        .hasMessageContaining("does *.dat mean the files that match, or that text?");
    assertThatThrownBy(() -> command("cat ${run}/*.dat"))
        .hasMessageContaining("both a variable and a *");
  }

  @Test
  void aCommandGoesOnToAnotherLineOnlyWhereThatIsPlain() throws IOException {
    assertThat(command("|\n  ./p \\\n    in.dat\n    --fast 'two\n  lines'\n\n"))
        .containsExactly("./p", "in.dat", "--fast", "two\nlines");
    assertThatThrownBy(() -> command("|\n  echo first\n  echo second"))
        .hasMessageContainingAll("c.yaml:3: command: this has several lines", "'script'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10, 20, 30", "10,20,30", "10 20 30"})
  void valuesWithoutBracketsAreRefusedUnlessQuoted(String values) throws IOException {
    assertThatThrownBy(() -> read("command: a ${n}\nparameters:\n  n: " + values))
        .hasMessageEndingWith(
            "c.yaml:5: n: is this one value or several? Write [10, 20, 30] for several, or [\""
                + values
                + "\"] for one");
    assertThat(read("command: a\nparameters: {n: '" + values + "'}").matrix().points())
        .singleElement()
        .extracting(point -> point.get("n"))
        .isEqualTo(values);
  }
}
