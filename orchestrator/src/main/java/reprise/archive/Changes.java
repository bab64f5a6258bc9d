package reprise.archive;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.manifest.Ingredient;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.stage.Provenance;
import reprise.text.Numbers;

/**
 * What changed from one outcome to another.
 *
 * @param setUp a line for each setting that did
 */
public record Changes(List<String> setUp, List<Cell> cells) {
  private static final int MOST_INGREDIENTS = 8;

  /** What came of comparing a cell. */
  public enum Kind {
    CHANGED,
    WITHOUT_RUNS,
    UNCHANGED
  }

  /** One cell. It is missing on the side that does not have it. */
  public record Cell(
      Kind kind,
      String title,
      List<String> lines,
      @Nullable CellResult before,
      @Nullable CellResult after) {}

  public static Changes between(ReportedLaunch before, ReportedLaunch after) {
    Map<String, CellResult> earlier = byId(before.results());
    Map<String, CellResult> later = byId(after.results());
    // Two cells that are left over alone are one that was renamed, as by another process count.
    List<String> gone = earlier.keySet().stream().filter(id -> !later.containsKey(id)).toList();
    List<String> come = later.keySet().stream().filter(id -> !earlier.containsKey(id)).toList();
    if (gone.size() == 1 && come.size() == 1) {
      later.put(gone.get(0), later.remove(come.get(0)));
    }
    return new Changes(
        ofMaps(before.provenance().setUp(), after.provenance().setUp()).toList(),
        Stream.concat(earlier.keySet().stream(), later.keySet().stream())
            .distinct()
            .map(id -> ofCell(id, earlier.get(id), later.get(id), before, after))
            .toList());
  }

  private static Cell ofCell(
      String id,
      @Nullable CellResult a,
      @Nullable CellResult b,
      ReportedLaunch before,
      ReportedLaunch after) {
    if (a == null || b == null) {
      return new Cell(
          Kind.CHANGED,
          id + ": only in the " + (a == null ? "second." : "first."),
          List.of(),
          a,
          b);
    }
    List<String> lines =
        new ArrayList<>(
            ingredients(ingredientsOf(id, before), ingredientsOf(b.id(), after)).toList());
    if (a.runs() == 0 || b.runs() == 0) {
      String side = a.runs() > 0 ? "the second" : b.runs() > 0 ? "the first" : "either";
      return new Cell(
          Kind.WITHOUT_RUNS,
          id + ": cannot be compared, since no run of " + side + " finished.",
          lines,
          a,
          b);
    }
    CellChanges cell = CellChanges.between(a, b);
    lines.addAll(cell.changed());
    lines.addAll(cell.unchanged());
    String name = id + (b.id().equals(id) ? "" : " -> " + b.id());
    return cell.changed().isEmpty()
        ? new Cell(Kind.UNCHANGED, name + ": no change in the findings.", lines, a, b)
        : new Cell(Kind.CHANGED, name + ": the findings changed.", lines, a, b);
  }

  public long count(Kind kind) {
    return cells.stream().filter(cell -> cell.kind() == kind).count();
  }

  public String conclusion() {
    List<String> sentences = new ArrayList<>();
    if (count(Kind.CHANGED) > 0) {
      sentences.add(
          "The findings changed in " + Numbers.counted(count(Kind.CHANGED), "cell") + ".");
    }
    if (count(Kind.WITHOUT_RUNS) > 0) {
      sentences.add(Numbers.counted(count(Kind.WITHOUT_RUNS), "cell") + " could not be compared.");
    }
    return sentences.isEmpty() ? "No finding changed." : String.join(" ", sentences);
  }

  public List<Cell> changedFirst() {
    return cells.stream().sorted(Comparator.comparing(Cell::kind)).toList();
  }

  /** For a terminal. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(conclusion()));
    for (Cell cell : changedFirst()) {
      lines.add(cell.title());
      cell.lines().forEach(line -> lines.add("  " + line));
    }
    lines.add(setUp.isEmpty() ? "Set-up: no change." : "Set-up:");
    setUp.forEach(line -> lines.add("  " + line));
    // An archive's text comes from a stranger.
    return lines.stream().map(line -> line.replaceAll("\\p{Cc}", " ")).toList();
  }

  static Map<String, CellResult> byId(Results results) {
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

  private static Map<String, String> ingredientsOf(String id, ReportedLaunch outcome) {
    return outcome.provenance().cells().stream()
        .filter(cell -> cell.id().equals(id))
        .findFirst()
        .map(Provenance.Cell::ingredients)
        .map(Ingredient::byLabels)
        .orElse(Map.of());
  }
}
