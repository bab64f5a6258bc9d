// Records collectives, and measures this rank's share of their data.
#pragma once

#include <mpi.h>

#include "calls.h"

void record_collective(call *c, MPI_Comm comm, int root, int64_t bytes);

bool is_intracommunicator(MPI_Comm comm);
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);
int out_degree(MPI_Comm comm);
int64_t sum_bytes(int peers, const int *counts, MPI_Datatype type);
int64_t sum_typed_bytes(int peers, const int *counts, const MPI_Datatype *types);
