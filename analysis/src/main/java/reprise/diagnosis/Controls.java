package reprise.diagnosis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reprise.model.RankProcess;
import reprise.replay.ReplayPlan;
import reprise.source.Source;
import reprise.text.Spelling;

/** Control runs, in pairs. Each pair pins one more thing than the pair before. */
final class Controls {
  /** Two runs that finished under the same pins. */
  record Pair(Trial first, Trial second) {}

  /** A question to a pair. */
  @FunctionalInterface
  interface Test {
    boolean stillDiffer(Pair pair) throws IOException;
  }

  private final Trial base;
  private final @Nullable ReplayPlan plan;
  private final FollowUps followUps;
  private final boolean readsClock;
  private final boolean hasThreads;

  /** With a plan they all make the base's choices, so that no race comes between. */
  Controls(Trial base, @Nullable ReplayPlan plan, FollowUps followUps) throws IOException {
    this.base = base;
    this.plan = plan;
    this.followUps = followUps;
    List<RankProcess> processes = base.processes();
    readsClock = processes.stream().anyMatch(process -> process.clockReadings() > 0);
    hasThreads = processes.stream().anyMatch(process -> process.threads() > 1);
  }

  boolean readsClock() {
    return readsClock;
  }

  /** Measured times repeat in these two, while dates and seeds from the clock do not. */
  Optional<Pair> underSteadyClock() throws IOException {
    return readsClock
        ? pair(
            run(List.of(FollowUp.Pin.CLOCK), 0),
            run(List.of(FollowUp.Pin.CLOCK, FollowUp.Pin.SHIFTED), 0))
        : Optional.empty();
  }

  /** Two runs that differ neither by a race nor by measured times. */
  Optional<Pair> withoutRacesAndTimes() throws IOException {
    return readsClock || plan == null
        ? underSteadyClock()
        : pair(Optional.of(base), run(List.of(), 0));
  }

  /** What has to be pinned for a difference to vanish and stay away. */
  Optional<Source.Reason> reasonFor(Test test, List<Trial> ordinary) throws IOException {
    Optional<Boolean> recurs = recurs(test, ordinary);
    if (recurs.equals(Optional.of(false))) {
      return Optional.empty();
    }
    Source.Reason found = null;
    List<FollowUp.Pin> pins = new ArrayList<>();
    boolean isOpen = recurs.isEmpty();
    for (Source.Reason reason : Source.Reason.values()) {
      if ((reason == Source.Reason.CLOCK && !readsClock)
          || (reason == Source.Reason.THREADS && !hasThreads)) {
        continue;
      }
      pins.add(FollowUp.Pin.valueOf(reason.name()));
      Optional<Pair> pair = pair(run(pins, 0), run(pins, 1));
      isOpen |= pair.isEmpty() && found == null;
      if (pair.isPresent()) {
        found = test.stillDiffer(pair.get()) ? null : requireNonNullElse(found, reason);
      }
    }
    return isOpen ? Optional.empty() : Optional.ofNullable(found);
  }

  /**
   * A difference that came only once would vanish under any pin. Empty while the runs that tell are
   * missing.
   */
  private Optional<Boolean> recurs(Test test, List<Trial> ordinary) throws IOException {
    int times = 0;
    for (int second = 1; second < ordinary.size() && times < 2; second += 2) {
      times += test.stillDiffer(new Pair(ordinary.get(second - 1), ordinary.get(second))) ? 1 : 0;
    }
    Optional<Pair> steady = underSteadyClock();
    if (times > 1 || (steady.isPresent() && test.stillDiffer(steady.get()))) {
      return Optional.of(true);
    }
    Optional<Pair> unpinned = pair(run(List.of(), 0), run(List.of(), 1));
    return unpinned.isEmpty() ? Optional.empty() : Optional.of(test.stillDiffer(unpinned.get()));
  }

  private Optional<Trial> run(List<FollowUp.Pin> pins, int repetition) throws IOException {
    String purpose =
        pins.isEmpty()
            ? (plan == null ? "a repeat of " : "a replay of ") + base.name()
            : pins.stream()
                .map(pin -> Spelling.normal(pin.name()))
                .collect(joining(", ", "a control run with these pins: ", ""));
    return followUps
        .get(new FollowUp(purpose, base.number(), plan, List.copyOf(pins), repetition))
        .filter(trial -> trial.hasFinished() && trial.isTraced());
  }

  private static Optional<Pair> pair(Optional<Trial> first, Optional<Trial> second) {
    return first.flatMap(one -> second.map(other -> new Pair(one, other)));
  }
}
