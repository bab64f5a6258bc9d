// Misuses memory in the way that its argument names. It uses MPI if WITH_MPI is defined.
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

// The fault is meant.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"

static int visits;

static void *visit(void *unused) {
  visits++;
  return unused;
}

int main(int argc, char **argv) {
  const char *fault = argv[1];
  int rank = 0, last = 0;
  int *counts = malloc(4 * sizeof *counts);
  counts[0] = 1;
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  last = 1;
  MPI_Bcast(counts, 4, MPI_INT, 1, MPI_COMM_WORLD);
#endif
  if (rank == last) {
    if (!strcmp(fault, "unset")) printf("count %d\n", counts[2]);
    if (!strcmp(fault, "null")) puts(getenv("MISUSE_IS_NOT_SET"));
    if (!strcmp(fault, "overflow")) counts[argc + 2] = 0;
    if (!strcmp(fault, "race")) {
      pthread_t thread;
      pthread_create(&thread, NULL, visit, NULL);
      nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
      visit(NULL);
      pthread_join(thread, NULL);
    }
    assert(strcmp(fault, "assert"));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!strcmp(fault, "clock")) printf("at %ld\n", now.tv_nsec);
  }
  puts("done");
  free(counts);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
