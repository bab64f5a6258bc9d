// Records windows, their epochs, and which bytes each access reaches.
#pragma once

#include "messages.h"

// WILDCARD is what some MPIs call MPI_PROC_NULL.
enum { EVERY_TARGET = -100 };

typedef struct {
  int target;
  // In the target's own unit.
  MPI_Aint place;
  int64_t count;
  MPI_Datatype type;
} window_range;

void window_created(call *c, MPI_Win window, MPI_Comm comm, int64_t unit);
void record_epoch(call *c, MPI_Win window, enum window_call kind, int peer);
void record_group_epoch(call *c, MPI_Win window, enum window_call kind, MPI_Group group);

// Returns what a request for it stands for.
message record_access(call *c, MPI_Win window, int kind, buffer given, window_range range);

int kind_of_accumulation(MPI_Op op, MPI_Datatype type);
