package reprise.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.files.BadInputException;

class TimetableTest {
  /** From noon on Thursday, 31 December 2026. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *       | 2027-01-01T02:30
          */20 * * * *     | 2026-12-31T12:20
          0 3 * * 0        | 2027-01-03T03:00
          0 3 * * 7        | 2027-01-03T03:00
          0 3 * * 1-4      | 2027-01-04T03:00
          0 3 * * sat-sun  | 2027-01-02T03:00
          0 3 * * 0-7      | 2027-01-01T03:00
          0 3 * * */2      | 2027-01-02T03:00
          0 3 * * 6-7      | 2027-01-02T03:00
          0 3 * * 1,3      | 2027-01-04T03:00
          0 3 15 2 *       | 2027-02-15T03:00
          @daily           | 2027-01-01T00:00
          15 0 13 * * ?    | 2026-12-31T13:00:15
          """)
  void readsCrontabsFieldsAndQuartzs(String expression, LocalDateTime next) {
    ZoneId zone = ZoneId.systemDefault();

    assertThat(
            new Timetable(expression)
                .nextAfter(LocalDateTime.parse("2026-12-31T12:00").atZone(zone).toInstant()))
        .contains(next.atZone(zone).toInstant());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "nightly", "61 * * * *", "0 3 1 * 1", "0 3 * * 8", "0 0 31 2 *"})
  void refusesWhatNamesNoClearTime(String expression) {
    assertThatThrownBy(() -> new Timetable(expression))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("'" + expression + "'");
  }
}
