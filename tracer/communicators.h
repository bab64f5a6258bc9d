// Numbers this rank's communicators, and describes each by its parent and members.
#pragma once

#include <mpi.h>

#include "calls.h"

// COMMUNICATOR_UNKNOWN, which folds the call, for one that has members outside the world.
int64_t communicator_id(call *c, MPI_Comm comm);

void communicator_created(call *c, MPI_Comm parent, MPI_Comm created, MPI_Comm same_members);

// Called before the handle is freed, since another thread may be given it at once.
void communicator_forget(MPI_Comm comm);
