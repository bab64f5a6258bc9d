package reprise.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RunsNeededTest {
  @Test
  void theRunsNeededDependOnTheSpreadAndNotOnHowFewWereMade() {
    // A deviation of 3 around 10 is known within 1 after 38 runs: 2.026 × 3 / √38 = 0.986.
    assertThat(Estimate.of(10, 3 / Math.sqrt(3), 3).runsFor(0.1)).isEqualTo(38);
    assertThat(Estimate.of(10, 3 / Math.sqrt(20), 20).runsFor(0.1)).isEqualTo(38);
  }
}
