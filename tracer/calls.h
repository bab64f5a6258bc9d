// An MPI call in progress, and the records that it adds to the trace.
#pragma once

#include "sites.h"

// What a thread is doing. Attribute callbacks are the program's code, and their calls are traced.
typedef enum { OUTSIDE_MPI, INSIDE_MPI, MAY_CALL_BACK } nesting;

// How a wrapper was reached.
typedef struct {
  const char *function;
  void *caller, *stack;
  bool through_pmpi;
} entry;

typedef struct {
  stream *stream;
  site *site;
  nesting outer;
  uint64_t start, end;
  bool written;
} call;

// Peers are ranks of the communicator, or WILDCARD.
typedef struct {
  int64_t communicator, peer, tag, bytes;
} envelope;

uint64_t monotonic_ns(void);

// Returns the previous value.
nesting set_nesting(nesting now);

// Returns false for a call that is not the program's or not traced; nothing more is done with it.
bool call_begin(call *c, const entry *e);

// Returns whether the call's operations are to be recorded.
bool call_returned(call *c, int result);

// Returns `result`.
int call_end(call *c, int result);

// For OP_CALL, OP_INIT and OP_FINALIZE.
void record_plain(call *c, enum operation op);

// Returns the record's number. `post` is that of the post which an OP_RECEIVED completes.
int64_t record_envelope(call *c, enum operation op, envelope e, int64_t post);

// Only counts the call at its site.
void call_fold(call *c, enum fold reason);

// The key of a poll that asks for any of a set of requests. Their keys are their indices.
enum { ANY_REQUEST = -1 };

// Tells apart the polls that one site makes for different messages.
int64_t poll_key(int64_t peer, int64_t tag);

// Programs make millions of failed polls, so all but a site's first in a row are folded.
void record_miss(call *c, int64_t key);

// Precedes what a poll found, or a request that a call picked from a set.
void record_answer(call *c, int64_t key);

// Records one or the other, and returns `succeeded`.
bool poll_succeeded(call *c, bool succeeded, int64_t key);
