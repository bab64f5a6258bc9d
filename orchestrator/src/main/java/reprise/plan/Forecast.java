package reprise.plan;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import reprise.manifest.PlannedCell;
import reprise.store.CellInventory;
import reprise.store.CellProgress;
import reprise.store.Inventory;
import reprise.store.LaunchFolder;

/** What launching an intent would do in one cell, and why. */
public record Forecast(
    String cell,
    int runs,
    int reused,
    int failed,
    int toTrace,
    @Nullable Double coreHours,
    boolean isUpperBound,
    List<String> reasons) {
  private static final double MICROS_PER_HOUR = 3.6e9;

  public static List<Forecast> of(Inventory inventory) throws IOException {
    Map<String, PlannedCell> before = new HashMap<>();
    Optional<LaunchFolder> latest = inventory.directory().latestLaunch();
    boolean analysisChanged = false;
    if (latest.isPresent()) {
      latest.get().intent().cells().forEach(cell -> before.put(cell.id(), cell));
      analysisChanged = !latest.get().intent().analysis().equals(inventory.intent().analysis());
    }
    List<Forecast> forecasts = new ArrayList<>();
    for (CellInventory cell : inventory.cells()) {
      forecasts.add(of(cell, before.get(cell.cell().id()), analysisChanged));
    }
    return forecasts;
  }

  private static Forecast of(
      CellInventory found, @Nullable PlannedCell before, boolean analysisChanged)
      throws IOException {
    PlannedCell cell = found.cell();
    CellProgress progress = found.progress();
    int toTrace = progress.pending().cardinality();
    List<String> reasons = new ArrayList<>();
    found.damage().forEach(damage -> reasons.add(damage.message()));
    if (toTrace > found.damage().size()) {
      reasons.add(whyTrace(found, before));
    }
    if (!progress.failed().isEmpty()) {
      reasons.add("failed runs are tried again only with --retry-failed");
    }
    if (toTrace == 0 && !found.runs().isEmpty()) {
      reasons.add(
          found.isCompared()
              ? "nothing has changed"
              : analysisChanged
                  ? "the analysis changed: compare again"
                  : "these runs or their graphs are not compared yet");
    }

    double micros =
        found.runs().stream()
            .mapToLong(run -> run.record().elapsedMicros())
            .average()
            .orElse(cell.recipe().timeoutMillis() * 1000.0);
    Double coreHours =
        micros == 0 && toTrace > 0
            ? null
            : micros / MICROS_PER_HOUR * toTrace * (double) cell.shape().cores();
    return new Forecast(
        cell.id(),
        cell.runs(),
        found.runs().size(),
        progress.failed().cardinality(),
        toTrace,
        coreHours,
        found.runs().isEmpty() && toTrace > 0,
        reasons);
  }

  private static String whyTrace(CellInventory found, @Nullable PlannedCell before) {
    PlannedCell cell = found.cell();
    if (before == null) {
      return found.runs().isEmpty() ? "new" : "some runs are missing";
    }
    if (before.fingerprint().equals(cell.fingerprint())) {
      return before.runs() < cell.runs()
          ? "runs went from " + before.runs() + " to " + cell.runs()
          : "some runs are missing";
    }
    Set<String> names = new TreeSet<>(cell.ingredients().keySet());
    names.addAll(before.ingredients().keySet());
    names.removeIf(
        name -> Objects.equals(cell.ingredients().get(name), before.ingredients().get(name)));
    return names.stream().limit(4).collect(joining(", "))
        + (names.size() > 4 ? " and more" : "")
        + " changed";
  }
}
