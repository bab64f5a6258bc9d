package reprise.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoreRunsTest {
  @ParameterizedTest
  @CsvSource({"5, 5, 1, 10", "30, 5, 1, 7", "30, 10, 2, 7", "55, 5, 1, 2", "3600, 5, 1, 2"})
  void aTypedLineGoesOnOnlyWithinAMinute(double seconds, int executions, int cells, int runs) {
    assertThat(
            MoreRuns.within(seconds, executions, cells).map(MoreRuns::runs).orElse(MoreRuns.FIRST))
        .isEqualTo(runs);
  }
}
