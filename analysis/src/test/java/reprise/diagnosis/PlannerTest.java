package reprise.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.factor.Factor;
import reprise.factor.Held;

class PlannerTest {
  private static final long MINUTE = 60_000;

  private static List<FollowUp> missed(int count, Held held) {
    return IntStream.range(0, count)
        .mapToObj(at -> new FollowUp("", 1, null, false, held, at))
        .toList();
  }

  private static Planner.Allowance forRunsOfAnHour(int most, int made, int budget, int spent) {
    return new Planner.Allowance(
        most, made, budget * MINUTE, spent * MINUTE, 60 * MINUTE, 60 * MINUTE, 0, 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          16; 0;   0;   0; 3; Still to come: 3 follow-up runs, which will take about 3 h.
           4; 3;   0;   0; 1; Still to come: 1 follow-up run, which will take about 60 min.
           4; 4;   0;   0; 0; More could be learnt with a higher 'follow_ups' than 4.
          16; 0; 150;   0; 2; Still to come: 2 follow-up runs, which will take about 2 h.
          16; 0; 125;   0; 1; Still to come: 1 follow-up run, which will take about 60 min.
          16; 2; 150; 120; 0; More could be learnt with a higher 'budget' than 2.5 h.
          """)
  void takesTheFirstThatAreAllowed(
      int most, int made, int budget, int spent, int chosen, String note) {
    List<FollowUp> missed = missed(3, Held.NOTHING);
    Planner.Plan plan = Planner.choose(missed, forRunsOfAnHour(most, made, budget, spent));

    assertThat(plan.requests())
        .extracting(Planner.Request::followUp)
        .isEqualTo(missed.subList(0, chosen));
    assertThat(plan.notes()).containsExactly(note);
  }

  @Test
  void aFollowUpMayTakeTwiceItsRunOrAsMuchOfTheProcessors() {
    Planner.Allowance allowance = forRunsOfAnHour(16, 0, 0, 0);

    assertThat(Planner.choose(missed(1, Held.NOTHING), allowance).requests().get(0).timeoutMillis())
        .isBetween(120 * MINUTE, 121 * MINUTE);
    assertThat(
            Planner.choose(missed(1, Held.NOTHING.fixing(Factor.THREADS)), allowance)
                .requests()
                .get(0)
                .timeoutMillis())
        .isBetween(480 * MINUTE, 481 * MINUTE);
  }

  @Property(seed = "24", tries = 300)
  void evenRunsThatAllHangStayWithinTheBudget(
      @ForAll @IntRange(max = 9) int count,
      @ForAll @IntRange(min = 1, max = 900) int budget,
      @ForAll @IntRange(max = 900) int spent) {
    List<Planner.Request> requests =
        Planner.choose(missed(count, Held.NOTHING), forRunsOfAnHour(16, 0, budget, spent))
            .requests();

    assertThat(requests).hasSize(Math.min(count, Math.max(0, budget - spent) / 75));
    assertThat(requests.stream().mapToLong(Planner.Request::timeoutMillis).sum())
        .isLessThanOrEqualTo(Math.max(0, budget - spent) * MINUTE);
  }
}
