package reprise.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NumbersTest {
  @Test
  void aCorrelationHasTwoDecimalsAndItsZeroNoSign() {
    assertThat(Numbers.correlation(0.9)).isEqualTo("0.90");
    assertThat(Numbers.correlation(-0.456)).isEqualTo("-0.46");
    assertThat(Numbers.correlation(-0.001)).isEqualTo("0.00");
  }
}
