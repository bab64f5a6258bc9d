package reprise.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import reprise.files.Bundled;
import reprise.results.Standing;
import reprise.source.Source;
import reprise.timeline.NamedRun;
import reprise.timeline.RunPair;

/** The page that sets two campaigns against each other. */
public final class ComparisonPage {
  private static final int MOST_TIMELINES = 4;
  private static final int EVENTS_IN_TIMELINE = 40_000;

  /**
   * What is said of the set-up, or of one cell.
   *
   * @param runs one of each campaign; none if either has no trace
   * @param sources those of the cell in both
   */
  public record Topic(
      String title, List<String> lines, List<NamedRun> runs, List<Source> sources) {}

  private record Values(
      String name,
      String answer,
      String standing,
      List<String> regressions,
      List<Page.Part> parts,
      String scripts) {}

  private ComparisonPage() {}

  /** {@code regressions} are what a check has found. */
  public static String of(
      String name, String answer, Standing standing, List<String> regressions, List<Topic> topics)
      throws IOException {
    List<Page.Part> parts = new ArrayList<>();
    int timelines = 0;
    for (Topic topic : topics) {
      var part =
          new PartBuilder(topic.title())
              .lines(topic.lines().isEmpty() ? List.of("") : topic.lines());
      if (topic.runs().size() == 2 && timelines++ < MOST_TIMELINES) {
        part.timeline(
            Optional.of(
                new RunPair(topic.runs(), topic.sources(), true).encoded(EVENTS_IN_TIMELINE)));
      }
      part.build().forEach(parts::add);
    }
    return PageWriter.fill(
        Bundled.text("templates/comparison.html.mustache"),
        new Values(
            name,
            answer,
            Findings.word(standing),
            regressions,
            parts,
            PageWriter.scripts(timelines > 0)));
  }
}
