package reprise.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import reprise.factor.Variation;
import reprise.output.Difference;
import reprise.output.Stamped;
import reprise.results.SetAside;
import reprise.stamp.Stamp;
import reprise.text.Numbers;

/** Lists the places that are no results, each with its evidence in words. */
final class SetAsidePlaces {
  private static final int MOST_LISTED = 2000;
  private static final int FILES_NAMED = 3;

  private record Entry(String line, PlaceJudge.Excused ruling) {}

  private final Map<Difference.Place, Entry> excused = new LinkedHashMap<>();
  private final Map<Difference.Place, Stamped> stamped = new LinkedHashMap<>();

  void add(Difference difference, PlaceJudge.Excused ruling) {
    String line = difference.inA().isEmpty() ? difference.inB() : difference.inA();
    excused.putIfAbsent(difference.place(), new Entry(line, ruling));
  }

  void add(Stamped place) {
    stamped.putIfAbsent(
        place.place(),
        place.stamps().contains(Stamp.FOLDER)
            ? new Stamped(
                place.place(),
                place.stamps(),
                withoutDigests(place.inA()),
                withoutDigests(place.inB()))
            : place);
  }

  /** A cell's folder is named by a digest that could give a secret input away, also in pieces. */
  private static String withoutDigests(String line) {
    return line.replaceAll("[0-9a-f]{6,}", "...");
  }

  /** A place may be a measurement in one pair of runs, and a result in another. */
  void removeAll(Set<Difference.Place> results) {
    excused.keySet().removeAll(results);
    stamped.keySet().removeAll(results);
  }

  Set<Difference.Place> measured() {
    return excused.keySet();
  }

  List<SetAside> list(UnaryOperator<String> hider) {
    List<SetAside> all = new ArrayList<>();
    excused.entrySet().stream()
        .limit(MOST_LISTED)
        .forEach(
            entry ->
                all.add(
                    listed(
                        entry.getValue().ruling.kind(),
                        entry.getKey(),
                        entry.getValue().line,
                        evidenceOf(entry.getValue().ruling, hider),
                        hider)));
    stamped.values().stream()
        .limit(MOST_LISTED)
        .forEach(
            place ->
                all.add(
                    listed(
                        SetAside.Kind.STAMP,
                        place.place(),
                        place.inA(),
                        evidenceOf(place, hider),
                        hider)));
    return all;
  }

  private static SetAside listed(
      SetAside.Kind kind,
      Difference.Place place,
      String line,
      String evidence,
      UnaryOperator<String> hider) {
    String shown = place.kind() == Difference.Kind.LINE ? line : place.shape();
    return new SetAside(
        kind, hider.apply(place.file()), Difference.quote(shown, hider).strip(), evidence);
  }

  private static String evidenceOf(PlaceJudge.Excused ruling, UnaryOperator<String> hider) {
    String under =
        switch (ruling.by()) {
          case DOUBLED -> "under doubled durations and figures";
          case LATER -> "under another run's clock";
          case STRETCHED ->
              "under durations at least " + Variation.TIMES_STRETCHED + " times as long";
        };
    String change = ruling.evidence().change(hider);
    boolean isLine = ruling.evidence().place().kind() == Difference.Kind.LINE;
    return switch (ruling.kind()) {
      case ROW -> "it holds a duration, and such rows came, went or moved " + under;
      case SHARE -> change + " " + under + ", and doubling leaves it alone";
      default -> isLine ? change + " " + under : "it was scaled " + under + ", where " + change;
    };
  }

  private static String evidenceOf(Stamped place, UnaryOperator<String> hider) {
    return (place.place().kind() == Difference.Kind.FILE ? "its name" : "it")
        + " spells each run's own "
        + place.what()
        + (place.inB().isEmpty()
            ? ""
            : ", as in \"" + Difference.quote(place.inB(), hider).strip() + '"');
  }

  Optional<String> note(UnaryOperator<String> hider) {
    List<String> counts = new ArrayList<>();
    for (SetAside.Kind kind : SetAside.Kind.values()) {
      long count =
          kind == SetAside.Kind.STAMP
              ? stamped.size()
              : excused.values().stream().filter(entry -> entry.ruling.kind() == kind).count();
      if (count > 0) {
        counts.add(Numbers.counted(count, kind.noun()));
      }
    }
    List<String> files =
        List.of(excused.keySet(), stamped.keySet()).stream()
            .flatMap(Set::stream)
            .map(Difference.Place::file)
            .distinct()
            .map(hider)
            .toList();
    return counts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Set aside in "
                + Numbers.firstOf(files, FILES_NAMED, ", ")
                + ": "
                + String.join(", ", counts)
                + (Math.max(excused.size(), stamped.size()) > MOST_LISTED
                    ? ", of which the first " + MOST_LISTED + " are listed."
                    : "."));
  }
}
