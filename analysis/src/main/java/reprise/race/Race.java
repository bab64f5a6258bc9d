package reprise.race;

import java.util.List;

/**
 * A choice, and another outcome that it could have had. Rows are numbered by {@link Rows}.
 *
 * @param choice a post or probe for any source, or a call's first pick from a set
 * @param rival the send that it could have met, or the start of the request that it could have
 *     picked
 * @param index that request's place in the set; -1 for a wildcard
 * @param needs the steps without which the other outcome cannot happen
 * @param isUnlike whether the rival differs from what was taken in more than its sender. Such a
 *     race is the likeliest to do harm.
 */
public record Race(int choice, int rival, int index, List<Integer> needs, boolean isUnlike) {
  public boolean isPick() {
    return index >= 0;
  }
}
