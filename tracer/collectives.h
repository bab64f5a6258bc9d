// Records collectives, with this rank's share of their data and digests of it.
#pragma once

#include <mpi.h>

#include "messages.h"

// What this rank brings to a collective. It is taken before the call, which may overwrite it.
typedef struct {
  int64_t bytes;
  uint32_t digest;
  // Where a reduction leaves this rank's result.
  buffer result;
  // Where each pair has its own count: whether none of those for this rank is 0.
  bool hears_from_all;
} share;

void await_collective(call *c, MPI_Comm comm, int root);

// Returns what a request for the collective stands for. `id` is that of its communicator.
message record_collective(call *c, MPI_Comm comm, int64_t id, int root, share own,
                          bool is_complete);
