// The stages of a job, each an MPI launch of its own. They pass a number on through a file.
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int rank, size;

// Sends as many numbers as the last stage's file says, so that a race there changes the messages.
static void spread(void) {
  int count = 1, numbers[32] = {0};
  FILE *file = fopen("count", "r");
  if (file && fscanf(file, "%d", &count) != 1) MPI_Abort(MPI_COMM_WORLD, 1);
  if (file) fclose(file);
  MPI_Bcast(numbers, count, MPI_INT, size - 1, MPI_COMM_WORLD);
  if (rank == 0) printf("%d numbers for %d ranks\n", count, size);
}

// Rank 2 sends only after a pause that begins once rank 1 has sent.
static void race(void) {
  int digits = 0, got = 0;
  if (rank == 2) {
    MPI_Recv(&got, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    usleep(150000);
  }
  if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Send(&got, 1, MPI_INT, 2, 1, MPI_COMM_WORLD);
  if (rank > 0) return;
  for (int turn = 0; turn < 2; turn++) {
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    digits = 10 * digits + got;
  }
  FILE *file = fopen("count", "w");
  fprintf(file, "%d\n", digits);
  fclose(file);
}

static void deadlock(void) {
  int got;
  MPI_Recv(&got, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (!strcmp(argv[1], "spread")) spread();
  if (!strcmp(argv[1], "race")) race();
  if (!strcmp(argv[1], "deadlock")) deadlock();
  MPI_Finalize();
  return 0;
}
