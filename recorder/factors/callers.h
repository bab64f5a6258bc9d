// Tells the program's calls from those that MPI and other runtimes make for themselves. These read
// the clock as often as they happen to wait, and use the process id to reach the process.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Neither unwinds the stack, which would cost a hundred times as much as reading the clock.
// The first also gives a number that the calling library has in every run.
bool is_programs_call(const void *caller, unsigned *library);
bool is_call_by_mpi(const void *caller);

// The caller to give to factors_enter for a reading of the clock. A program that starts MPI without
// a launcher has no tracer to record MPI_Wtime, so what that reads counts as the program's.
const void *reader_of_clock(const void *caller);

bool has_loaded_mpi(void);

// How many sends and collectives this thread has started.
int64_t count_mpi_steps(void);
