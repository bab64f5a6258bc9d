// An MPI call in progress, and the operations that it adds to the trace.
//
// A wrapper is: BEGIN_CALL, the PMPI call, `if (call_returned(...))` its operations, call_end.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "format.h"

typedef struct {
  const char *function;
  void *caller;
  uint64_t start, end;
  bool traced;
  bool written;
} call;

// Peers are ranks of the communicator, or WILDCARD.
typedef struct {
  int64_t communicator, peer, tag, bytes;
} envelope;

#define BEGIN_CALL() call_begin(__func__, __builtin_return_address(0))

uint64_t monotonic_ns(void);

// Tracing runs between these two. With `any_thread`, the program serialises its MPI calls itself.
void calls_start(const call *init, bool any_thread);
void calls_stop(void);

// How many calls this thread has begun.
uint64_t calls_begun(void);

// Whether this thread may use the tracer's tables now.
bool calls_are_traced_here(void);

call call_begin(const char *function, void *caller);

// For calls that run the program's attribute callbacks, whose own MPI calls belong in the trace.
void call_allow_nesting(const call *c);

// Returns whether the call's operations are to be recorded.
bool call_returned(call *c, int result);

// Returns `result`.
int call_end(call *c, int result);

// For OP_CALL, OP_INIT and OP_FINALIZE.
void record_plain(call *c, enum operation op);

// For OP_SEND, OP_POST, OP_PROBE, OP_FOUND and OP_COLLECTIVE.
void record_envelope(call *c, enum operation op, envelope e);
void record_received(call *c, int64_t posts_since, envelope e);

// Returns `succeeded`. A failed poll is only counted at its site, since programs make millions.
bool poll_succeeded(call *c, bool succeeded);
