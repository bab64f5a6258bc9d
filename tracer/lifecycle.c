// Wrappers of the calls that open and close the trace.
#include <stdlib.h>
#include <time.h>

#include "gaps.h"
#include "requests.h"
#include "sites.h"
#include "trace_file.h"

static uint64_t epoch_ns_at(uint64_t monotonic) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec - (monotonic_ns() - monotonic);
}

static int start_tracing(call *init, int result) {
  init->end = monotonic_ns();
  const char *directory = getenv("REPRISE_TRACE_DIR");
  if (result != MPI_SUCCESS || !directory || calls_are_traced_here()) return result;

  // A spawned world inherits the environment, but its parent has already reported the gap.
  MPI_Comm parent;
  PMPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) return result;

  int rank, size, thread_level;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Query_thread(&thread_level);
  if (trace_open(directory, rank, size, epoch_ns_at(init->start))) {
    calls_start(init, thread_level != MPI_THREAD_MULTIPLE);
    record_plain(init, OP_INIT);
  }
  return result;
}

int MPI_Init(int *argc, char ***argv) {
  call c = BEGIN_CALL();
  c.start = monotonic_ns();
  return start_tracing(&c, PMPI_Init(argc, argv));
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  call c = BEGIN_CALL();
  c.start = monotonic_ns();
  return start_tracing(&c, PMPI_Init_thread(argc, argv, required, provided));
}

int MPI_Finalize(void) {
  call c = BEGIN_CALL();
  if (!c.traced) return PMPI_Finalize();
  requests_settle();
  call_allow_nesting(&c);
  int result = PMPI_Finalize();

  // No MPI from here on.
  call_returned(&c, result);
  record_plain(&c, OP_FINALIZE);
  calls_stop();
  sites_write_polls();
  gaps_write();
  trace_close();
  return result;
}
