package reprise.output;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.stamp.OwnStamps;
import reprise.stamp.Stamp;

/**
 * What is particular to a run in the names of its files.
 *
 * @param run its number, which is too small to be recognised without another run's names
 * @param words for its seed and its job's id, the word that stands for it
 * @param madeUp the paths that it chose for being free
 */
record OwnNames(OwnStamps stamps, String run, Map<String, String> words, Set<String> madeUp) {
  private static final Pattern NUMBER = Pattern.compile("0*([0-9]+)");

  /** Two runs' paths of one result, of which either may be missing. */
  record Match(String name, @Nullable String one, @Nullable String other, Set<Stamp> stamps) {
    String ownName() {
      return one != null ? one : name;
    }
  }

  String general(String path) {
    return general(path, EnumSet.noneOf(Stamp.class));
  }

  private String general(String path, Set<Stamp> found) {
    return NUMBER
        .matcher(stamps.general(path, found))
        .replaceAll(number -> words.getOrDefault(number.group(1), number.group()));
  }

  private String withoutMadeUp(String path) {
    var walked = new StringBuilder();
    var general = new StringBuilder();
    for (String name : path.substring(1).split("/", -1)) {
      walked.append('/').append(name);
      general.append('/').append(madeUp.contains(walked.toString()) ? "TEMP" : name);
    }
    return general(general.toString());
  }

  private String lastName(String path) {
    return general(path.substring(path.lastIndexOf('/') + 1));
  }

  /** For a run's own folder: matches equal paths, and then those that differ in stamps. */
  List<Match> matchStrictly(
      Collection<String> paths, OwnNames other, Collection<String> othersPaths) {
    return strictMatching(paths, other, othersPaths).finish();
  }

  private Matching strictMatching(
      Collection<String> paths, OwnNames other, Collection<String> othersPaths) {
    var matching = new Matching(other, paths, othersPaths);
    matching.matchEqual();
    matching.matchBy(OwnNames::general, this::general);
    return matching;
  }

  /** For files elsewhere: matches those that are left by ever looser likeness. */
  List<Match> match(Collection<String> paths, OwnNames other, Collection<String> othersPaths) {
    Matching matching = strictMatching(paths, other, othersPaths);
    matching.matchBy(
        (names, path) ->
            NUMBER
                .matcher(names.general(path))
                .replaceAll(
                    number ->
                        List.of(run, other.run).contains(number.group(1)) ? "#" : number.group()),
        this::general);
    matching.matchBy(OwnNames::withoutMadeUp, this::withoutMadeUp);
    // Another user, machine or job has another folder for its files.
    matching.matchBy(OwnNames::lastName, this::general);
    return matching.finish();
  }

  private final class Matching {
    final OwnNames other;
    final Set<String> own;
    final Set<String> others;
    final List<Match> matches = new ArrayList<>();

    Matching(OwnNames other, Collection<String> own, Collection<String> others) {
      this.other = other;
      this.own = new LinkedHashSet<>(own);
      this.others = new LinkedHashSet<>(others);
    }

    void matchEqual() {
      for (String path : List.copyOf(own)) {
        if (others.remove(path)) {
          own.remove(path);
          matches.add(new Match(path, path, path, Set.of()));
        }
      }
    }

    List<Match> finish() {
      own.forEach(path -> matches.add(new Match(general(path), path, null, Set.of())));
      others.forEach(path -> matches.add(new Match(other.general(path), null, path, Set.of())));
      return matches;
    }

    /** In run-1/rank-1 only the first number is the run's, so the closest of the alike is taken. */
    void matchBy(BiFunction<OwnNames, String, String> likeness, UnaryOperator<String> naming) {
      Map<String, List<String>> alike =
          others.stream().collect(groupingBy(path -> likeness.apply(other, path)));
      for (String path : List.copyOf(own)) {
        Optional<String> closest =
            alike.getOrDefault(likeness.apply(OwnNames.this, path), List.of()).stream()
                .filter(others::contains)
                .min(Comparator.comparingInt(candidate -> distance(path, candidate)));
        if (closest.isPresent()) {
          own.remove(path);
          others.remove(closest.get());
          Set<Stamp> found = EnumSet.noneOf(Stamp.class);
          general(path, found);
          matches.add(new Match(naming.apply(path), path, closest.get(), found));
        }
      }
    }

    /** Counts the numbers that differ. One that is not this run's own counts for far more. */
    private int distance(String path, String candidate) {
      Matcher one = NUMBER.matcher(general(path));
      Matcher two = NUMBER.matcher(other.general(candidate));
      int distance = 0;
      while (one.find() && two.find()) {
        if (!one.group(1).equals(two.group(1))) {
          distance += one.group(1).equals(run) ? 1 : path.length();
        }
      }
      return distance;
    }
  }
}
