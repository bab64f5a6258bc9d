// Calls MPI from a parallel region, and with an argument crashes there.
#include <mpi.h>
#include <stdlib.h>

int main(int count, char **words) {
  int level;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &level);
#pragma omp parallel num_threads(2)
#pragma omp master
  {
    MPI_Barrier(MPI_COMM_WORLD);
    if (count > 1) abort();
  }
  MPI_Finalize();
}
