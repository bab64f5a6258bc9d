// Counts communication that the tracer cannot describe, so that no verdict rests on half a trace.
//
// These calls are passed on unread. MPI takes only integers and pointers, so a wrapper with more
// word-sized parameters than any of them forwards each correctly.
#define C_NAME(symbol) unchecked_##symbol

#include <mpi.h>

#include "wrapper.h"

// clang-format off
#define WORDS (void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, \
               void *j, void *k, void *l, void *m)
#define NAMES (a, b, c, d, e, f, g, h, i, j, k, l, m)
// clang-format on

__attribute__((noinline)) static int count(enum fold reason, const entry *how, int(*real) WORDS,
                                           void *words[]) {
  call traced;
  bool is_traced = call_begin(&traced, how);
  int result = real(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                    words[8], words[9], words[10], words[11], words[12]);
  if (!is_traced) return result;
  traced.end = monotonic_ns();
  call_fold(&traced, reason);
  return call_end(&traced, result);
}

#define FORWARD(name, reason, parameters, arguments)             \
  WRAP(name, parameters, arguments) {                            \
    return count(reason, how, real, (void *[]){LIST arguments}); \
  }
#define COUNTED(reason, name) FORWARD(name, reason, WORDS, NAMES)

// Programs may look for these at run time, so only an MPI that has them gets the wrappers.
#if MPI_VERSION >= 4
#define SINCE_MPI_4(reason, name) COUNTED(reason, name)
#else
#define SINCE_MPI_4(reason, name)
#endif

#define ALSO_LARGE(reason, name) COUNTED(reason, name) SINCE_MPI_4(reason, name##_c)
#define ONLY_LARGE(name) SINCE_MPI_4(FOLD_MPI_4, name##_c)
#define NEW(name) SINCE_MPI_4(FOLD_MPI_4, name) ONLY_LARGE(name)
#define COLLECTIVE(name, immediate) ONLY_LARGE(name) ONLY_LARGE(immediate) NEW(name##_init)

#include "unmodelled.def"
