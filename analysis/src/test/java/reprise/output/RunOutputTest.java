package reprise.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.files.DamagedFileException;
import reprise.files.Publication;
import reprise.stamp.Circumstances;

/**
 * Which results of two runs are compared with each other, from folders as the sealer leaves them.
 */
class RunOutputTest {
  @TempDir Path top;

  private final class Run {
    final Path folder;
    final List<String> index = new ArrayList<>(List.of("1"));

    Run(int number) throws IOException {
      folder = top.resolve("run-" + number);
      with("stdout.log", "").with("stderr.log", "");
      entry("number", "REPRISE_RUN", "" + number).entry("number", "REPRISE_SEED", "777" + number);
      entry("process", "4000" + number, "node" + number).entry("printers", "taken", "0");
      entry("printed", "stdout", "apart").entry("printed", "stderr", "apart");
    }

    Run with(String file, String lines) throws IOException {
      Publication.text(folder.resolve(file), lines.replace('|', '\n'));
      return this;
    }

    Run entry(String kind, String subject, String value) {
      index.addAll(List.of(kind, subject, value));
      return this;
    }

    Run wrote(String path, String before, String share) throws IOException {
      String copy = index.size() + "-copy";
      String digests = (before + share).hashCode() + " " + share.hashCode();
      return with("elsewhere/" + copy, share).entry("wrote", path, digests + " " + copy);
    }

    Run wrote(String path, String content) throws IOException {
      return wrote(path, "", content);
    }

    RunOutput sealed() throws IOException {
      Files.writeString(folder.resolve("output.index"), String.join("\0", index) + "\0end\0\0\0");
      return withoutIndex();
    }

    RunOutput withoutIndex() throws IOException {
      return RunOutput.of(folder, false, Circumstances.UNKNOWN, List.of());
    }
  }

  private static List<String> differing(RunOutput a, RunOutput b) throws IOException {
    return new OutputComparer(name -> true, List.of())
        .compare(a, b).keySet().stream().map(Difference.Place::file).distinct().toList();
  }

  private static List<String> differing(Run a, Run b) throws IOException {
    List<String> names = differing(a.sealed(), b.sealed());
    assertThat(differing(b.sealed(), a.sealed())).hasSameSizeAs(names);
    return names;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          stdout.1      ; a|b|                   ; a|b|                   ;
          stdout.1      ; a|b|                   ; b|a|                   ; stdout
          stdout.script ; a|b|                   ; b|a|                   ; stdout
          stderr.1      ; a|b|                   ; b|a|                   ; stderr
          stderr.script ; + a|+ b|               ; + b|+ a|               ;
          stderr.0      ; [rank:0] residual 7|   ; [rank:0] residual 8|   ; stderr
          stderr.0      ; reprise: it is 7|      ; reprise: it is 8|      ;
          stdout.0      ; I am 40001 on node1|   ; I am 40002 on node2|   ;
          """)
  void eachPrinterIsComparedByItselfWhateverTheLogsHold(
      String file, String one, String other, String expected) throws IOException {
    Run a = new Run(1).with("printed/" + file, one).with("stdout.log", "torn li|ne");
    Run b = new Run(2).with("printed/" + file, other).with("stderr.log", "a launcher's advice");

    assertThat(differing(a, b)).isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  @Test
  void aRankThatOneRunLacksHasPrintedNothing() throws IOException {
    Run few = new Run(1).with("stdout.log", "sum 45|").entry("printed", "stdout", "by-rank-0");
    Run many = new Run(2).with("printed/stdout.0", "sum 45|");

    assertThat(differing(few, many)).isEmpty();
    assertThat(differing(few, many.with("printed/stdout.7", "sum 45|"))).containsExactly("stdout");
  }

  @Test
  void whereOtherRanksPrintTheirLinesCountInTheOrderOfTheRanks() throws IOException {
    Run few = new Run(1).with("printed/stdout.1", "a 1|b 2|").with("printed/stdout.3", "c 3|");
    Run many = new Run(2).with("printed/stdout.2", "a 1|").with("printed/stdout.10", "c 3|");

    assertThat(differing(few, many.with("printed/stdout.9", "b 2|"))).isEmpty();
    assertThat(differing(few, many.with("printed/stdout.9", "b 4|"))).containsExactly("stdout");
    many.with("printed/stdout.9", "").with("printed/stdout.11", "b 2|");
    assertThat(differing(few, many)).containsExactly("stdout");
  }

  @Test
  void aScriptThatPassesOnTheLinesOfSeveralRanksHasNoOrder() throws IOException {
    Run a = new Run(1).with("printed/stdout.script", "a|b|").entry("printers", "taken", "2");
    Run b = new Run(2).with("printed/stdout.script", "b|a|").entry("printers", "taken", "2");

    assertThat(differing(a, b)).isEmpty();
  }

  @Test
  void againstARunWithoutAnIndexOnlyTheLogsAndTheOwnFilesCount() throws IOException {
    RunOutput old = new Run(1).with("stdout.log", "a|b|").withoutIndex();
    Run run = new Run(2).with("stdout.log", "b|a|").with("stderr.log", "srun: waiting|");
    run.with("printed/stdout.0", "b|").with("printed/stdout.1", "a|").wrote("/s/out", "1|");

    assertThat(differing(old, run.sealed())).isEmpty();
    assertThat(differing(run.with("stdout.log", "b|c|").sealed(), old)).containsExactly("stdout");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ''    ; 7|      ; ''      ; 7| ; false
          ''    ; 7|      ; ''      ; 8| ; true
          ''    ; 7|      ; 7|      ; 7| ; false
          ''    ; 7|      ; 7|      ; 8| ; true
          ''    ; sum|7|  ; sum|7|  ; 7| ; false
          ''    ; 17|     ; 17|     ; 7| ; true
          ''    ; 6|7|    ; ''      ; 7| ; true
          old|  ; 6|7|    ; old|6|7|; 7| ; true
          6|    ; 7|      ; ''      ; 6|7| ; false
          """)
  void onlyARunsOwnShareOfAFileCounts(
      String beforeA, String shareA, String beforeB, String shareB, boolean differs)
      throws IOException {
    Run a = new Run(1).wrote("/s/out", beforeA, shareA);
    Run b = new Run(2).wrote("/s/out", beforeB, shareB);

    assertThat(differing(a, b)).isEqualTo(differs ? List.of("/s/out") : List.of());
  }

  @Test
  void aFileWithoutACopyIsComparedByItsDigest() throws IOException {
    Run a = new Run(1).entry("wrote", "/s/same", "x x ").entry("wrote", "/s/other", "y y ");
    Run b = new Run(2).entry("wrote", "/s/same", "x x ").entry("wrote", "/s/other", "z z ");

    assertThat(differing(a, b)).containsExactly("/s/other");
  }

  @Test
  void aRunsOwnNumbersInANameAreNoDifferenceButOthersAre() throws IOException {
    List<Run> runs = List.of(new Run(1), new Run(2));
    for (int run = 1; run <= 2; run++) {
      for (int rank : List.of(run, 3 - run)) {
        runs.get(run - 1).wrote("/s/run-00" + run + "/rank-" + rank, "of rank " + rank);
      }
      runs.get(run - 1).wrote("/s/seed777" + run, "a").wrote("/s/log.4000" + run, "b");
      runs.get(run - 1).entry("number", "SLURM_JOB_ID", "910" + run).wrote("/s/910" + run, "c");
      String madeUp = "/tmp/" + (run == 1 ? "tmp.abc" : "tmp.xyz");
      runs.get(run - 1).entry("made-up", madeUp, "").wrote(madeUp + "/part", "part " + run);
    }

    assertThat(differing(runs.get(0), runs.get(1))).containsExactly("/tmp/TEMP/part");
    assertThat(differing(runs.get(0).wrote("/s/step-5", "x"), runs.get(1).wrote("/s/step-6", "x")))
        .containsExactly("/tmp/TEMP/part", "/s/step-5", "/s/step-6");
  }

  @Test
  void whatOneRunWroteIsACacheOnlyIfTheOtherUsedIt() throws IOException {
    Run first = new Run(1).wrote("/h/jit/lib/f.so", "code").wrote("/h/jit/src/f.c", "source");
    Run second = new Run(2);
    assertThat(differing(first, second)).containsExactly("/h/jit/lib/f.so", "/h/jit/src/f.c");

    assertThat(differing(first, second.entry("read", "/h/jit/lib/f.so", ""))).isEmpty();
    assertThat(differing(first.wrote("/s/crash", "nan"), second)).containsExactly("/s/crash");
  }

  @Test
  void aShareThatIsNotKnownIsNoDifference() throws IOException {
    Run a = new Run(1).entry("contested", "/s/out", "").entry("out-of-reach", "/tmp/a", "");

    assertThat(differing(a, new Run(2).wrote("/s/out", "7|"))).isEmpty();
  }

  @Test
  void aFileInAnotherFolderIsStillTheSameResult() throws IOException {
    Run a = new Run(1).wrote("/scratch/ann/sum", "7").wrote("/scratch/ann/mean", "1");
    Run b = new Run(2).wrote("/work/bob/sum", "7").wrote("/work/bob/mean", "2");

    assertThat(differing(a, b)).containsExactly("/scratch/ann/mean");
  }

  @Test
  void aStreamsDigestDoesNotDependOnHowTheLauncherMixedIt() throws IOException {
    List<String> digests = new ArrayList<>();
    for (String log : List.of("a|b|", "b|a|")) {
      Run run = new Run(digests.size() + 1).with("stdout.log", log);
      run.with("printed/stdout.0", "a|").with("printed/stdout.1", "b|");
      digests.add(new RunContents(run.sealed()).digestOf("stdout"));
    }
    RunOutput old = new Run(3).with("stdout.log", "a|b|").withoutIndex();

    assertThat(digests.get(0)).isEqualTo(digests.get(1)).isNotEmpty();
    assertThat(new RunContents(old).digestOf("stdout")).isEmpty();
  }

  @Test
  void aLinkedCopyHasTheRanksOutputAndNoPath() throws IOException {
    Run run = new Run(1).with("printed/stdout.1", "I am 40001|a|b|");
    Path copy = top.resolve("copy");
    new RunContents(run.wrote("/s/secret", "7").sealed())
        .linkInto(copy, Set.of("stdout", "stderr"));
    RunOutput linked = RunOutput.of(copy, false, Circumstances.UNKNOWN, List.of());

    assertThat(copy.resolve("output.index")).content().doesNotContain("secret");
    Run other = new Run(2).with("printed/stdout.1", "I am 40002|a|b|");
    assertThat(differing(linked, other.sealed())).isEmpty();
    other.with("printed/stdout.1", "I am 40002|b|a|");
    assertThat(differing(linked, other.sealed())).containsExactly("stdout");
  }

  @Test
  void anIndexThatWasCutShortIsRefused() throws IOException {
    Run run = new Run(1).with("output.index", "1\0wrote\0/s/out\0x x \0");

    assertThatThrownBy(run::withoutIndex).isInstanceOf(DamagedFileException.class);
  }
}
