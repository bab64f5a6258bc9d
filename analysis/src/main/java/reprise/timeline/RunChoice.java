package reprise.timeline;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.graph.RunFile;
import reprise.results.CellResult;
import reprise.results.Diagnosis;
import reprise.results.Failure;
import reprise.source.Source;

/** Chooses the two runs of a cell that show its findings. */
public final class RunChoice {
  /** Finds a run by its folder within the cell's, such as {@code run-003}. */
  @FunctionalInterface
  public interface Finder {
    Optional<RunFile> find(String folder);
  }

  private record Candidate(String name, String folder) {
    static Candidate finished(int run) {
      return new Candidate("run " + run, folderOf(run));
    }
  }

  private RunChoice() {}

  public static String folderOf(int run) {
    return String.format(Locale.ROOT, "run-%03d", run);
  }

  /** A failed run and a finished one, or else the two of the worst source's example, or any two. */
  public static List<NamedRun> of(CellResult cell, Finder finder) {
    Optional<Source> worst =
        cell.sources().stream().filter(source -> source.cause() != Source.Cause.FACTOR).findFirst();
    List<Integer> ofExample =
        worst.stream()
            .flatMap(source -> Stream.of(source.example().runA(), source.example().runB()))
            .filter(run -> run > 0)
            .toList();
    Stream<Candidate> failed =
        Stream.concat(
                cell.failures().stream()
                    .sorted(Comparator.comparing(failure -> !ofExample.contains(failure.run())))
                    .map(
                        failure ->
                            new Candidate(
                                "the failed run " + failure.run(), folderOf(cell, failure))),
                cell.forcedFailures().stream()
                    .map(
                        failure ->
                            new Candidate("the failed follow-up run", folderOf(cell, failure))))
            .filter(candidate -> finder.find(candidate.folder()).isPresent())
            .limit(1);
    Stream<Candidate> followUps =
        cell.followUps().stream()
            .filter(Diagnosis.FollowUpRun::hasFinished)
            .filter(
                made ->
                    cell.runs() == 0
                        || worst
                            .filter(source -> source.evidence() == Source.Evidence.FORCED)
                            .filter(source -> made.purpose().contains(source.call().describe()))
                            .isPresent())
            .map(made -> new Candidate("a follow-up run", "follow-ups/" + made.name()));
    Stream<Candidate> telling =
        Stream.of(failed, ofExample.stream().map(Candidate::finished), followUps)
            .flatMap(some -> some);
    return Stream.concat(
            telling.toList().stream(),
            IntStream.rangeClosed(1, cell.runs() == 0 ? 0 : cell.plannedRuns())
                .mapToObj(Candidate::finished))
        .distinct()
        .flatMap(
            candidate ->
                finder
                    .find(candidate.folder())
                    .map(file -> new NamedRun(candidate.name(), file))
                    .stream())
        .limit(2)
        .toList();
  }

  private static String folderOf(CellResult cell, Failure failure) {
    return Path.of("cells", cell.id()).relativize(Path.of(failure.folder())).toString();
  }
}
