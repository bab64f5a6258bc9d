package reprise.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          main | main
          __solver_MOD_step | __solver_MOD_step
          LAMMPS_NS::CommBrick::exchange() | CommBrick::exchange
          void mesh::Halo<std::vector<double, std::allocator<double> > >::swap(int (*)[3]) const | Halo::swap
          (anonymous namespace)::gather(int) | gather
          Sum<int>::operator()(int, int) const | Sum::operator()
          net::Stream::operator<<(std::pair<int, int>) | Stream::operator<<
          app::Solver::run()::{lambda(int)#1}::operator()(int) const | Solver::run::lambda
          """)
  void aSignatureKeepsItsLastTwoNames(String signature, String expected) {
    assertThat(FunctionNames.shorten(signature)).isEqualTo(expected);
  }
}
