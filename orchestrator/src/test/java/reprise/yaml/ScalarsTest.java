package reprise.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.files.BadInputException;

class ScalarsTest {
  @ParameterizedTest
  @CsvSource({
    "90s,90000",
    "5m,300000",
    "1h30m,5400000",
    "1.5 hours,5400000",
    "01:30:00,5400000",
    "1-00:00:01,86401000",
    "250ms,250",
    "2 Min,120000"
  })
  void readsTimes(String text, long millis) {
    assertThat(Scalars.duration(text).toMillis()).isEqualTo(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"90", "1:30", "5 months", "0s", "-5s", "5m3", ""})
  void refusesTimesThatAreUnclear(String text) {
    assertThatThrownBy(() -> Scalars.duration(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("'" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({
    "512,512",
    "512 B,512",
    "4KiB,4096",
    "4k,4096",
    "1MB,1000000",
    "1.5 MiB,1572864",
    "2G,2147483648"
  })
  void readsSizes(String text, long bytes) {
    assertThat(Scalars.size(Long.MAX_VALUE).apply(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"010,10", "1_000,1000", "1e3,1000", "16.0,16"})
  void readsCountsAsDecimals(String text, int count) {
    assertThat(Scalars.count(1, 5000).apply(text)).isEqualTo(count);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.000", "1,000", "2.5", "0x10", "1e99"})
  void refusesCountsThatAreUnclear(String text) {
    assertThatThrownBy(() -> Scalars.count(1, 5000).apply(text))
        .isInstanceOf(BadInputException.class);
  }
}
