package reprise.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputComparerTest {
  @TempDir Path folder;

  private List<Pattern> ignored = List.of();
  private boolean hasOnePrinter;

  private RunOutput run(String name, String printed) throws IOException {
    Path own = Files.createDirectories(folder.resolve(name).resolve("work")).getParent();
    Files.writeString(own.resolve("stdout.log"), printed.replace("|", "\n"));
    Files.writeString(own.resolve("stderr.log"), "");
    return new RunOutput(own, hasOnePrinter, name.equals("a") ? Occasions.FIRST : Occasions.SECOND);
  }

  private List<Difference> between(RunOutput a, RunOutput b) throws IOException {
    return List.copyOf(new OutputComparer(name -> true, ignored).compare(a, b).values());
  }

  private List<Difference> between(String a, String b) throws IOException {
    return between(run("a", a), run("b", b));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          rank 0|rank 1                          ; rank 1|rank 0
          on node9 as 40001.                     ; on node10 as 40777.
          /r/attempts/5f3a9c0e11d2b748-000009/w  ; /r/attempts/a07be2419cc3f065-000010/w
          began Thu Dec 31 23:59:58 2026         ; began Fri Jan  1 00:00:03 2027
          starts on 31Dec2026 at 23:59: 8        ; starts on  1Jan2027 at  0: 0:12
          2026-12-31T23:59:58.120 ready          ; 2027-01-01T00:00:03.007 ready
          """)
  void whatDiffersBetweenRunsOfAnyProgramIsNoDifference(String a, String b) throws IOException {
    assertThat(between(a, b)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          sum 1.0D+02 of 3   ; sum 1.01D+02 of 3  ; 0.0099
          x -2               ; x 2                ; 2
          a 1|a 5            ; a 5|a 2            ; 0.5
          converged          ; diverged           ; Infinity
          done               ; done|done          ; Infinity
          at 0x7ffd10        ; at 0x7ffe20        ; Infinity
          """)
  void givesTheLargestRelativeDifference(String a, String b, double relative) throws IOException {
    assertThat(
            between(a, b).stream()
                .mapToDouble(found -> found.deviation().relative())
                .max()
                .orElseThrow())
        .isBetween(relative - 1e-4, relative + 1e-4);
  }

  @Test
  void theOrderOfOneRanksLinesIsItsOwn() throws IOException {
    hasOnePrinter = true;

    assertThat(between("got 1|got 2", "got 2|got 1"))
        .singleElement()
        .extracting(Difference::inA, Difference::inB)
        .containsExactly("got 1", "got 2");
  }

  @Test
  void numbersThatChangeLinesAreADifference() throws IOException {
    assertThat(between("rank 0 has 7|rank 1 has 9", "rank 1 has 7|rank 0 has 9")).isNotEmpty();
  }

  @Test
  void aTimeOnTheSameLineIsAPlaceOfItsOwn() throws IOException {
    assertThat(
            between("0.31 s for rank 0|0.52 s for rank 1", "0.44 s for rank 1|0.60 s for rank 0"))
        .singleElement()
        .matches(difference -> difference.place().column() == 0);
  }

  @Test
  void filesCountWholeIfTheyAreBinaryOrMissingAndCanBeIgnored() throws IOException {
    RunOutput a = run("a", "quote: one");
    RunOutput b = run("b", "quote: other");
    Files.write(a.folder().resolve("work/data"), new byte[] {(byte) 0xF0});
    Files.write(b.folder().resolve("work/data"), new byte[] {(byte) 0xF1});
    Files.writeString(a.folder().resolve("work/log.40001"), "same");
    Files.writeString(b.folder().resolve("work/log.40777"), "same");
    Files.writeString(b.folder().resolve("work/extra"), "");
    assertThat(between(a, b))
        .extracting(difference -> difference.place().file())
        .containsOnly("stdout", "data", "extra");

    ignored = List.of(Pattern.compile("^quote"), Pattern.compile("data"));

    assertThat(between(a, b))
        .extracting(difference -> difference.place().file())
        .containsOnly("extra");
  }

  @Test
  void equalNamesAreMatchedBeforeAnyIsTakenForAStamp() throws IOException {
    RunOutput a = run("a", "");
    RunOutput b = run("b", "");
    for (RunOutput run : List.of(a, b)) {
      Files.writeString(run.folder().resolve("work/frame40001"), "one");
      Files.writeString(run.folder().resolve("work/frame40777"), "other");
    }
    Files.writeString(a.folder().resolve("work/out_20261231_235958.txt"), "same");
    Files.writeString(b.folder().resolve("work/out_20270101_000003.txt"), "same");
    assertThat(between(a, b)).isEmpty();

    Files.writeString(a.folder().resolve("work/peak_2031-05-04"), "");
    Files.writeString(b.folder().resolve("work/peak_2031-07-19"), "");
    assertThat(between(a, b)).hasSize(2);
  }

  @Test
  void whatMpiItselfSaysIsNoResult() throws IOException {
    RunOutput a = run("a", "");
    RunOutput b = run("b", "");
    Files.writeString(
        a.folder().resolve("stderr.log"),
        "[n1][[56,1],0][tcp.c:2:f] No route\nmpirun: Forwarding signal 20\n");
    Files.writeString(
        b.folder().resolve("stderr.log"),
        "[n1][[48,1],0][tcp.c:2:f] [n1][[48,1],1][tcp.c:2:f] No route\n"
            + "No route\n"
            + "[n1:77] 2 more\n"
            + "mine\n");

    assertThat(between(a, b)).extracting(Difference::inB).containsExactly("mine");
  }
}
