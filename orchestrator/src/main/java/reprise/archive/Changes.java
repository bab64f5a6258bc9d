package reprise.archive;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import reprise.report.Numbers;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.stage.Provenance;

/** What changed from one outcome to another, as lines to print. */
public final class Changes {
  private static final int MOST_INGREDIENTS = 8;

  private Changes() {}

  public static List<String> between(Outcome before, Outcome after) {
    List<String> lines = new ArrayList<>();
    List<String> setUp = ofMaps(before.provenance().setUp(), after.provenance().setUp()).toList();
    lines.add(setUp.isEmpty() ? "Set-up: no change." : "Set-up:");
    setUp.forEach(line -> lines.add("  " + line));
    Map<String, CellResult> earlier = byId(before.results());
    Map<String, CellResult> later = byId(after.results());
    // Two cells that are left over alone are one that was renamed, as by another process count.
    List<String> gone = earlier.keySet().stream().filter(id -> !later.containsKey(id)).toList();
    List<String> come = later.keySet().stream().filter(id -> !earlier.containsKey(id)).toList();
    if (gone.size() == 1 && come.size() == 1) {
      later.put(gone.get(0), later.remove(come.get(0)));
    }
    int changed = 0;
    for (String id :
        Stream.concat(earlier.keySet().stream(), later.keySet().stream()).distinct().toList()) {
      CellResult a = earlier.get(id);
      CellResult b = later.get(id);
      if (a == null || b == null) {
        lines.add(id + ": only in the " + (a == null ? "second." : "first."));
        changed++;
      } else {
        CellChanges cell = CellChanges.between(a, b);
        changed += cell.changed().isEmpty() ? 0 : 1;
        lines.add(
            id
                + (b.id().equals(id) ? "" : " -> " + b.id())
                + ": "
                + (cell.changed().isEmpty()
                    ? "no change in the findings."
                    : "the findings changed."));
        Stream.of(
                ingredients(ingredientsOf(id, before), ingredientsOf(b.id(), after)),
                cell.changed().stream(),
                cell.unchanged().stream())
            .flatMap(part -> part)
            .forEach(line -> lines.add("  " + line));
      }
    }
    lines.add(
        changed == 0
            ? "No finding changed."
            : "The findings changed in " + Numbers.counted(changed, "cell") + ".");
    // An archive's text comes from a stranger.
    return lines.stream().map(line -> line.replaceAll("\\p{Cc}", " ")).toList();
  }

  private static Map<String, CellResult> byId(Results results) {
    Map<String, CellResult> cells = new LinkedHashMap<>();
    results.cells().forEach(cell -> cells.put(cell.id(), cell));
    return cells;
  }

  private static Stream<String> differingKeys(Map<String, String> a, Map<String, String> b) {
    return Stream.concat(a.keySet().stream(), b.keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(a.get(key), b.get(key)));
  }

  private static Stream<String> ofMaps(Map<String, String> a, Map<String, String> b) {
    return differingKeys(a, b)
        .map(
            key -> key + ": " + a.getOrDefault(key, "none") + " -> " + b.getOrDefault(key, "none"));
  }

  /** An axis has a value to show. The rest are digests. */
  private static Stream<String> ingredients(Map<String, String> a, Map<String, String> b) {
    List<String> changed =
        differingKeys(a, b)
            .map(
                key ->
                    key.startsWith("the axis ")
                        ? key
                            + " ("
                            + a.getOrDefault(key, "none")
                            + " -> "
                            + b.getOrDefault(key, "none")
                            + ")"
                        : key)
            .toList();
    return a.isEmpty() || b.isEmpty() || changed.isEmpty()
        ? Stream.empty()
        : Stream.of(
            "Changed in the set-up: " + Numbers.firstOf(changed, MOST_INGREDIENTS, "; ") + ".");
  }

  private static Map<String, String> ingredientsOf(String id, Outcome outcome) {
    return outcome.provenance().cells().stream()
        .filter(cell -> cell.id().equals(id))
        .findFirst()
        .map(Provenance.Cell::ingredients)
        .orElse(Map.of());
  }
}
