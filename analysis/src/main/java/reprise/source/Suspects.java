package reprise.source;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reprise.graph.CallPath;
import reprise.graph.Hash;

/** Every call that has varied in some pair of runs. */
final class Suspects {
  private final Map<Long, Suspect> all = new LinkedHashMap<>();

  Suspect of(CallPath path, Source.Cause cause) {
    return all.computeIfAbsent(key(path.id(), cause), unused -> new Suspect(path, cause));
  }

  /** Null unless the path is a proven source. */
  @Nullable Suspect proven(long path, Source.Cause cause) {
    Suspect suspect = all.get(key(path, cause));
    return suspect == null || suspect.proof == null ? null : suspect;
  }

  List<Suspect> proven(Source.Cause cause) {
    return all.values().stream()
        .filter(suspect -> suspect.cause == cause && suspect.proof != null)
        .toList();
  }

  void add(PairFindings findings) {
    findings.charges().forEach(charge -> of(charge.path(), charge.cause()).add(charge));
  }

  PairFindings findings() {
    return new PairFindings(
        PairFindings.FORMAT, all.values().stream().map(Suspect::charge).toList());
  }

  /** A start for further pairs, which knows what has been proven and has counted nothing. */
  Suspects proofsAlone() {
    var start = new Suspects();
    for (Suspect suspect : all.values()) {
      if (suspect.proof != null) {
        Suspect copy = start.of(suspect.path, suspect.cause);
        copy.proof = suspect.proof;
        copy.alternative = suspect.alternative;
      }
    }
    return start;
  }

  private static long key(long path, Source.Cause cause) {
    return Hash.of(path, cause.ordinal());
  }

  /** The sources, those that account for most first. */
  List<Source> ranked() {
    List<Suspect> kept = new ArrayList<>();
    for (Suspect suspect : all.values()) {
      Suspect better = betterExplanation(suspect);
      if (better != null) {
        better.absorb(suspect);
      } else if (suspect.proof != null) {
        kept.add(suspect);
      }
    }
    long events = kept.stream().mapToLong(Suspect::events).sum();
    Set<Source.Call> calls =
        kept.stream().map(suspect -> Source.Call.of(suspect.path)).collect(Collectors.toSet());
    return kept.stream()
        .map(suspect -> suspect.asSource(events, calls))
        .sorted(Comparator.comparingDouble(Source::share).reversed())
        .toList();
  }

  /** A wildcard poll is named once, and a doubtful proof yields to a sure one. */
  private @Nullable Suspect betterExplanation(Suspect suspect) {
    Suspect asWildcard = proven(suspect.path.id(), Source.Cause.WILDCARD);
    if (suspect.cause == Source.Cause.COMPLETION_ORDER && asWildcard != null) {
      return asWildcard;
    }
    Suspect other = proven(suspect.alternative, Source.Cause.PROGRAM);
    return other != null && other.alternative == 0 ? other : null;
  }
}
