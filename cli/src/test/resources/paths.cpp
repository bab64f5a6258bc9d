// One MPI call, reached through an inlined function in a shared library from two callers.
#include <mpi.h>

namespace solver {
void step(int *calls);

#ifdef LIBRARY
__attribute__((always_inline)) inline void synchronise() {
  MPI_Barrier(MPI_COMM_WORLD);
}

void step(int *calls) {
  synchronise();
  ++*calls;
}
#else
__attribute__((noinline)) void predict(int *calls) {
  step(calls);
  *calls += 2;
}

__attribute__((noinline)) void correct(int *calls) {
  step(calls);
  *calls += 3;
}
#endif
}  // namespace solver

#ifndef LIBRARY
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int calls = 0;
  while (calls < 14) {
    solver::predict(&calls);
    solver::correct(&calls);
  }
  return MPI_Finalize();
}
#endif
