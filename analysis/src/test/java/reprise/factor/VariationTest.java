package reprise.factor;

import static org.assertj.core.api.Assertions.assertThat;
import static reprise.factor.FactorRecord.SECOND_NANOS;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class VariationTest {
  @Test
  void stretchingMovesAClockOfWholeSecondsThatIsReadOften() {
    long date = 1_800_000_000;
    int readings = 1000;
    var seconds = new Channel(0, Factor.CLOCK, Channel.Nature.DATE, SECOND_NANOS);
    var series = new FactorRecord.Series(1, seconds, readings, date, date, 0, 0);

    long[] given =
        LongStream.generate(() -> date)
            .limit(readings)
            .map(Variation.STRETCHED.of(series, date * SECOND_NANOS, 1))
            .toArray();

    assertThat(given[readings - 1] - given[0]).isGreaterThan(Variation.TIMES_STRETCHED);
  }
}
