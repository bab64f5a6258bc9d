// Numbers this rank's communicators and describes each by its parent and members.
#pragma once

#include <mpi.h>

#include "calls.h"

// COMMUNICATOR_UNKNOWN, reported as a gap, for intercommunicators and those of other worlds.
int64_t communicator_id(const call *c, MPI_Comm comm);
