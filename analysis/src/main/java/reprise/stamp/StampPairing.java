package reprise.stamp;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds where two texts differ only in that each spells its own run's circumstances. What looks
 * like a stamp in one run alone is none.
 */
public record StampPairing(OwnStamps one, OwnStamps other) {
  /** A shorter piece of a folder's path could be anything. */
  private static final int SHORTEST_PIECE = 8;

  /** The first day of 1970, in digits. */
  private static final double LEAST_TIME = 1970_01_01;

  /** Two texts in which each such stamp is the same. */
  public record Reconciled(String a, String b, Set<Stamp> stamps) {
    /** Spaces may pad a field of a date. */
    public boolean differOnlyInStamps() {
      return !stamps.isEmpty() && b.replace(" ", "").equals(a.replace(" ", ""));
    }
  }

  public static StampPairing of(Circumstances a, Circumstances b) {
    return new StampPairing(new OwnStamps(a), new OwnStamps(b));
  }

  /** The first text stays as it is, and the second gets its stamps. */
  public Reconciled reconcile(String a, String b) {
    Set<Stamp> stamps = EnumSet.noneOf(Stamp.class);
    String changed = withFolderOf(a, b);
    if (!changed.equals(b)) {
      stamps.add(Stamp.FOLDER);
    }
    String withHosts = withMatchesOf(one.hosts, a, other.hosts, changed);
    if (!withHosts.equals(changed)) {
      stamps.add(Stamp.HOST);
    }
    return new Reconciled(a, a.equals(withHosts) ? a : withWordsOf(a, withHosts, stamps), stamps);
  }

  /**
   * Whether two numbers are each a time of their own run: since 1970, give or take a unit, or as
   * the digits of a date.
   */
  public boolean areTimes(double a, double b, double unit) {
    return a >= LEAST_TIME
        && ((one.run.hasTimeSince1970(a, unit) && other.run.hasTimeSince1970(b, unit))
            || (one.isDate(a) && other.isDate(b)));
  }

  public boolean areProcessIds(long a, long b) {
    return one.run.processIds().contains(a) && other.run.processIds().contains(b);
  }

  private String withFolderOf(String a, String b) {
    if (one.run.attempt().isEmpty() || other.run.attempt().isEmpty()) {
      return withMatchesOf(OwnStamps.ANY_FOLDER, a, OwnStamps.ANY_FOLDER, b);
    }
    String whole = withMatchesOf(one.folder, a, other.folder, b);
    return whole.equals(b) && differInPiecesOfFolders(a, b) ? a : whole;
  }

  private static String withMatchesOf(Pattern inA, String a, Pattern inB, String b) {
    List<String> found = inA.matcher(a).results().map(MatchResult::group).toList();
    if (found.isEmpty() || inB.matcher(b).results().count() != found.size()) {
      return b;
    }
    var next = found.iterator();
    return inB.matcher(b).replaceAll(unused -> Matcher.quoteReplacement(next.next()));
  }

  /** A program may wrap its folder's path over lines, or cut it off. */
  private boolean differInPiecesOfFolders(String a, String b) {
    int shorter = Math.min(a.length(), b.length());
    int start = 0;
    while (start < shorter && a.charAt(start) == b.charAt(start)) {
      start++;
    }
    int tail = 0;
    while (tail < shorter - start
        && a.charAt(a.length() - 1 - tail) == b.charAt(b.length() - 1 - tail)) {
      tail++;
    }
    return isInPieceOf(one.run.attempt(), a, start, a.length() - tail)
        && isInPieceOf(other.run.attempt(), b, start, b.length() - tail);
  }

  private static boolean isInPieceOf(String attempt, String text, int start, int end) {
    // The run works below its attempt's folder.
    String path = "/attempts/" + attempt + "/mirror/";
    int missing = Math.max(0, SHORTEST_PIECE - (end - start));
    for (int before = 0; before <= missing; before++) {
      int from = start - before;
      int to = end + missing - before;
      if (from >= 0 && to <= text.length() && path.contains(text.substring(from, to))) {
        return true;
      }
    }
    return false;
  }

  private String withWordsOf(String a, String b, Set<Stamp> stamps) {
    Words inA = one.marked(a);
    Words inB = other.marked(b);
    if (inA.size() != inB.size()) {
      return b;
    }
    @Nullable String[] taken = new String[inB.size()];
    for (int word = 0; word < inA.size(); word++) {
      Stamp stamp = inA.markOf(word);
      if (stamp != null && stamp == inB.markOf(word) && !inA.get(word).equals(inB.get(word))) {
        taken[word] = inA.get(word);
        stamps.add(stamp);
      }
    }
    return inB.with(taken);
  }
}
