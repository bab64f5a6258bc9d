// Two ranks pass one byte to and fro, a few calls deep. Prints the time of one MPI call.
// usage: ping_pong ROUND_TRIPS
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEPTH = 5 };

__attribute__((noinline)) static void round_trip(int rank, int depth) {
  char byte = 0;
  if (depth > 0) {
    round_trip(rank, depth - 1);
    return;
  }
  if (rank == 0) MPI_Send(&byte, 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(&byte, 1, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(&byte, 1, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, trips = atoi(argv[1]);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  double began = MPI_Wtime();
  for (int trip = 0; trip < trips; trip++) round_trip(rank, DEPTH);
  // Each rank makes two calls in a round trip.
  if (rank == 0) printf("microseconds %f\n", (MPI_Wtime() - began) / trips / 2 * 1e6);
  return MPI_Finalize();
}
