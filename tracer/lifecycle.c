// Wrappers of the calls that open and close the trace.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "modules.h"
#include "requests.h"
#include "settings.h"
#include "wrapper.h"

tracer_settings settings;

void *find_next(const char *symbol) {
  void *next = dlsym(RTLD_NEXT, symbol);
  if (next) return next;
  fprintf(stderr, "reprise: the program calls %s, which its MPI library lacks\n", symbol);
  abort();
}

static uint64_t number_in(const char *variable, uint64_t otherwise) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

static void read_settings(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  settings =
      (tracer_settings){.directory = getenv("REPRISE_TRACE_DIR"),
                        .call_paths = number_in("REPRISE_CALL_PATHS", 1),
                        .largest_file = number_in("REPRISE_MAX_TRACE_SIZE", 1 << 30),
                        .noise_ns = number_in("REPRISE_NOISE_NS", 0),
                        .seed = number_in("REPRISE_SEED", 0),
                        .origin_ns = monotonic_ns(),
                        .epoch_ns = (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec};
  // A file that outgrows this limit would cost the program a SIGXFSZ.
  struct rlimit limit;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < settings.largest_file) {
    settings.largest_file = limit.rlim_cur;
  }
}

// Handles of one MPI are garbage to another, so going on would only crash without a reason.
static void refuse_another_mpi(void) {
  const char *names[2];
  if (!find_rival_mpis(names)) return;
  fprintf(stderr, "reprise: the program and the tracer use different MPI libraries: %s and %s\n",
          names[0], names[1]);
  _exit(1);
}

static nesting before_init(void) {
  nesting outer = set_nesting(INSIDE_MPI);
  if (outer == OUTSIDE_MPI && !newest_stream()) {
    refuse_another_mpi();
    read_settings();
  }
  return outer;
}

static int after_init(const entry *how, nesting outer, int result) {
  set_nesting(outer);
  if (outer != OUTSIDE_MPI || result != MPI_SUCCESS || !settings.directory || newest_stream()) {
    return result;
  }
  // A spawned world inherits the environment, but its parent has already reported the gap.
  MPI_Comm parent;
  PMPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) return result;

  int thread_level;
  PMPI_Comm_rank(MPI_COMM_WORLD, &settings.rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &settings.world_size);
  PMPI_Query_thread(&thread_level);
  call c;
  if (!streams_start(thread_level == MPI_THREAD_MULTIPLE) || !call_begin(&c, how)) return result;
  c.start = settings.origin_ns;
  call_returned(&c, result);
  record_plain(&c, OP_INIT);
  return call_end(&c, result);
}

WRAP(Init, (int *argc, char ***argv), (argc, argv)) {
  nesting outer = before_init();
  return after_init(how, outer, real(argc, argv));
}

WRAP(Init_thread, (int *argc, char ***argv, int required, int *provided),
     (argc, argv, required, provided)) {
  nesting outer = before_init();
  return after_init(how, outer, real(argc, argv, required, provided));
}

static int finalize(void *caller, bool through_pmpi) {
  int (*real)(void) = find_next(through_pmpi ? "PMPI_Finalize" : "MPI_Finalize");
  nesting outer = set_nesting(OUTSIDE_MPI);
  set_nesting(outer);
  if (outer != OUTSIDE_MPI || !newest_stream()) return real();

  // The files are closed even if tracing has stopped.
  call c;
  bool is_traced = call_begin(&c, &(entry){"MPI_Finalize", caller, &c, through_pmpi});
  if (is_traced) requests_settle(&c);
  set_nesting(MAY_CALL_BACK);
  int result = real();

  // No MPI from here on.
  if (is_traced) {
    call_returned(&c, MPI_SUCCESS);
    record_plain(&c, OP_FINALIZE);
    call_end(&c, result);
  }
  for (stream *s = newest_stream(); s; s = s->next) sites_write_folded(s);
  streams_end();
  return result;
}

int MPI_Finalize(void) {
  return finalize(__builtin_return_address(0), false);
}

int PMPI_Finalize(void) {
  return finalize(__builtin_return_address(0), true);
}
