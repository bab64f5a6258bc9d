package reprise.diagnosis;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import reprise.results.Diagnosis;

/**
 * Hands out the follow-up runs that exist, and asks for the others while the budget lasts. The
 * diagnosis is made anew when those are there, and then gets further.
 */
final class FollowUps {
  private final FollowUpStore store;
  private final Map<String, Diagnosis.FollowUpRun> used = new LinkedHashMap<>();
  private final Set<String> wanted = new LinkedHashSet<>();
  private int left;
  private boolean hasRunShort;

  FollowUps(FollowUpStore store, int budget) throws IOException {
    this.store = store;
    left = budget - store.count();
  }

  /** Whether asking could be of any use, since making a plan is work. */
  boolean areAvailable() throws IOException {
    return left > 0 || store.count() > 0;
  }

  Optional<Trial> get(FollowUp followUp) throws IOException {
    String name = followUp.name();
    Optional<Trial> made = store.find(name, followUp.run());
    if (made.isPresent()) {
      used.putIfAbsent(
          name,
          new Diagnosis.FollowUpRun(name, followUp.purpose(), made.get().hasFinished(), null));
    } else if (left > 0 && wanted.add(name)) {
      left--;
      store.request(name, followUp);
    } else {
      hasRunShort |= !wanted.contains(name);
    }
    return made;
  }

  /** The follow-up has failed in an order that MPI could have chosen by itself. */
  void confirmFailure(FollowUp followUp) throws IOException {
    String name = followUp.name();
    used.put(
        name,
        new Diagnosis.FollowUpRun(
            name, followUp.purpose(), false, store.describeFailure(name, followUp.run())));
  }

  boolean areAwaited() {
    return !wanted.isEmpty();
  }

  boolean haveRunShort() {
    return hasRunShort;
  }

  List<Diagnosis.FollowUpRun> used() {
    return List.copyOf(used.values());
  }

  List<String> wanted() {
    return List.copyOf(wanted);
  }
}
