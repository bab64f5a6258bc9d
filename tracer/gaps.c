#include "gaps.h"

#include "trace_file.h"

static const char *example_function[GAP_COUNT];

void gap_report(enum gap reason, const char *function) {
  if (__atomic_load_n(&example_function[reason], __ATOMIC_RELAXED)) return;
  __atomic_store_n(&example_function[reason], function, __ATOMIC_RELAXED);
}

void gaps_write(void) {
  for (int64_t reason = 0; reason < GAP_COUNT; reason++) {
    const char *function = __atomic_load_n(&example_function[reason], __ATOMIC_RELAXED);
    if (function) trace_note(NOTE_GAP, &reason, 1, function);
  }
}
