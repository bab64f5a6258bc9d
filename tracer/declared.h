// What this MPI has. Reprise writes its own version of this file from the MPI's headers, since Open
// MPI 5 has many of MPI 4's functions and still reports 3.1. This one serves the linters.
#pragma once

#include <mpi.h>

#define HAS_LARGE_COUNTS (MPI_VERSION >= 4)
#define HAS_PERSISTENT_COLLECTIVES (MPI_VERSION >= 4)
#define HAS_SESSIONS (MPI_VERSION >= 4)

// UNKNOWN(MPIX_Name) for each function that may communicate, and that the tracer does not know.
#define UNKNOWN_FUNCTIONS UNKNOWN(MPIX_Example)
