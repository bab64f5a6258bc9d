package reprise.stamp;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * When and where a run took place.
 *
 * @param spans its real time, and that of its own clock, which in a follow-up run is another
 * @param attempt the name of the folder in which it was made; empty for a run of Reprise 0.2.0 or
 *     earlier
 */
public record Circumstances(
    List<Span> spans, ZoneOffset zone, Set<String> hosts, Set<Long> processIds, String attempt) {
  public static final Circumstances UNKNOWN =
      new Circumstances(List.of(), ZoneOffset.UTC, Set.of(), Set.of(), "");

  /** In seconds since 1970, both included. */
  public record Span(long first, long last) {}

  public Circumstances with(Collection<Span> moreSpans, Set<String> moreHosts, Set<Long> moreIds) {
    List<Span> allSpans = new ArrayList<>(spans);
    allSpans.addAll(moreSpans);
    Set<String> allHosts = new HashSet<>(hosts);
    allHosts.addAll(moreHosts);
    Set<Long> allIds = new HashSet<>(processIds);
    allIds.addAll(moreIds);
    return new Circumstances(allSpans, zone, allHosts, allIds, attempt);
  }

  /** Whether a number, give or take {@code unit}, is a time of the run in s, ms, µs or ns. */
  public boolean hasTimeSince1970(double number, double unit) {
    for (double perSecond = 1; perSecond <= 1e9; perSecond *= 1000) {
      double slack = unit / perSecond;
      for (Span span : spans) {
        double seconds = number / perSecond;
        if (slack < Moments.DAY
            && seconds >= span.first - slack
            && seconds < span.last + 1 + slack) {
          return true;
        }
      }
    }
    return false;
  }
}
