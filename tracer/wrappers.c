// Generates the wrappers of the functions in functions.def.
#include "collectives.h"
#include "communicators.h"
#include "noise.h"
#include "requests.h"
#include "wrapper.h"

#define TRACED(name, parameters, arguments, before, after) \
  WRAP(name, parameters, arguments) {                      \
    call traced, *c = &traced;                             \
    if (!call_begin(c, how)) return real arguments;        \
    before;                                                \
    int result = real arguments;                           \
    if (call_returned(c, result)) {                        \
      after;                                               \
    }                                                      \
    return call_end(c, result);                            \
  }

// Wildcards resolve through the status, so the tracer needs one even when the program does not.
#define NEED_STATUS      \
  MPI_Status own_status; \
  if (status == MPI_STATUS_IGNORE) status = &own_status

#include "functions.def"
