package reprise.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocatedNameTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.c   | double *rows = malloc(n * sizeof *rows); /* or calloc(n) */ | rows
          a.c   | if (!(g->cell[i] = (int *)xmalloc(n))) die("malloc(n)");    | g->cell[i]
          a.c   | *out = realloc(*out, n);                                    | *out
          a.c   | rc = posix_memalign((void **)&block, 64, n);                | block
          a.c   | int *a = malloc(n), *b = malloc(n);                         |
          a.c   | grid = make_grid(n);                                        |
          a.c   | grid = wrap(malloc(n));                                     |
          a.c   | top()->next = malloc(n);                                    |
          a.c   | return malloc(n);                                           |
          a.cpp | auto *w = new double[n];                                    | w
          a.cpp | w = static_cast<float *>(std::malloc(n));                   | w
          a.cpp | std::unique_ptr<int[]> ids(new int[n]);                     | ids
          a.cpp | list.push_back(new Node);                                   |
          a.F90 | ALLOCATE(mesh%flux(0:size(x) + 1, 3), stat=ierr) ! faces    | mesh%flux
          a.f90 | if (first) allocate(work(n))                                | work
          a.f90 | allocate(u(n), v(n))                                        |
          a.f90 | allocate(real :: u(n))                                      |
          a.py  | self.field = np.empty((n, 3), dtype='f8')  # later          | self.field
          a.py  | total = np.empty(n) + offset(n)                             |
          a.py  | np.add(a, b, out=np.empty(n))                               |
          """)
  void aNameIsGivenOnlyWhereTheLineLeavesNoDoubt(String file, String line, String name) {
    assertThat(AllocatedName.in(line, file).orElse(null)).isEqualTo(name);
  }
}
