package reprise.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reprise.factor.Aspect;
import reprise.files.Json;
import reprise.graph.CallPath;
import reprise.model.SourceFrame;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.source.Origin;
import reprise.source.Source;

class SharingTest {
  @Test
  void resultsWithoutSecretsPassUnchanged() throws IOException {
    Results stored = Results.read(Path.of("../cli/src/test/fixtures/format-2/study"));

    assertThat(Json.text(Sharing.withoutLaunch().shareable(stored, Results.class)))
        .isEqualTo(Json.text(stored));
  }

  @Test
  void anOriginsPathsAndCodeAreCovered() {
    List<SourceFrame> path = List.of(new SourceFrame("main", "/password=halibut/x.c", 1, 0));
    var code = new Source.Code(1, List.of("char *api_key = \"swordfish\", *sums = malloc(n);"));
    Source source =
        Source.at(
                CallPath.of("", List.of(), null),
                Source.Cause.FACTOR,
                new Source.Example(0, 0, "", 0, ""),
                List.of(),
                List.of())
            .with(Origin.at(path, Aspect.HEAP).with(code));

    assertThat(Json.text(Sharing.withoutLaunch().shareable(source, Source.class)))
        .contains("*sums = malloc(n);")
        .doesNotContain("halibut", "swordfish");
  }

  @Test
  void everyTextAndKeyIsCoveredAndNumbersStay() {
    var run =
        new Measurements.Run(
            1,
            7,
            "node",
            1,
            0.25,
            null,
            null,
            Map.of("password=halibut", "0"),
            Map.of("e", "-76.4"));
    var measured = new Measurements(1, List.of(run), false, List.of("api_key=\"sword<fish\""));

    assertThat(Json.text(Sharing.withoutLaunch().shareable(measured, "cell")))
        .contains("password=${env.PASSWORD}", "${env.API_KEY}", "-76.4", "0.25")
        .doesNotContain("halibut", "fish");
  }
}
