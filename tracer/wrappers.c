// Generates the wrappers of the functions in functions.def.
#include "collectives.h"
#include "communicators.h"
#include "noise.h"
#include "persistent.h"
#include "replay.h"
#include "requests.h"
#include "shares.h"
#include "windows.h"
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

#include "functions.def"
