#include "calls.h"

#include <mpi.h>
#include <time.h>

#include "gaps.h"
#include "sites.h"
#include "trace_file.h"

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

enum { MAX_OPERATION_SIZE = 1 + 8 * MAX_NUMBER_SIZE };

static bool tracing;
static bool any_thread_is_traced;
static uint64_t previous_end;

static THREAD_LOCAL bool initialised_mpi;
static THREAD_LOCAL bool inside_call;
static THREAD_LOCAL uint64_t begun;

uint64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

void calls_start(const call *init, bool any_thread) {
  tracing = true;
  any_thread_is_traced = any_thread;
  initialised_mpi = true;
  previous_end = init->start;
}

void calls_stop(void) {
  tracing = false;
}

uint64_t calls_begun(void) {
  return begun;
}

bool calls_are_traced_here(void) {
  return tracing && (any_thread_is_traced || initialised_mpi);
}

call call_begin(const char *function, void *caller) {
  call c = {.function = function, .caller = caller};
  begun++;
  if (!calls_are_traced_here()) {
    if (tracing) gap_report(GAP_THREADS, function);
  } else if (!inside_call) {
    inside_call = c.traced = true;
    c.start = monotonic_ns();
  }
  return c;
}

void call_allow_nesting(const call *c) {
  if (c->traced) inside_call = false;
}

bool call_returned(call *c, int result) {
  if (!c->traced) return false;
  c->end = monotonic_ns();
  // MPI does not say which operations of a failed call took place.
  if (result != MPI_SUCCESS) gap_report(GAP_FAILED_CALL, c->function);
  return result == MPI_SUCCESS;
}

int call_end(call *c, int result) {
  if (c->traced) {
    if (!c->written) record_plain(c, OP_CALL);
    inside_call = false;
  }
  return result;
}

static uint8_t *put_if_new(uint8_t *at, uint8_t *head, int flag, int64_t *last, int64_t value) {
  if (value == *last) return at;
  *head |= (uint8_t)flag;
  *last = value;
  return put_signed(at, value);
}

static void record(call *c, enum operation op, const envelope *e, int64_t posts_since) {
  site *s = site_of(c->function, c->caller);
  uint8_t *head = trace_reserve(MAX_OPERATION_SIZE);
  if (!s || !head) return;
  uint8_t *at = head + 1;
  *head = (uint8_t)(op | (c->written ? SAME_CALL : 0));
  if (!c->written) {
    at = put_unsigned(at, (uint64_t)s->id);
    at = put_signed(at, (int64_t)(c->start - previous_end));
    at = put_unsigned(at, c->end - c->start);
    previous_end = c->end;
    c->written = true;
  }
  if (e) {
    at = put_if_new(at, head, NEW_COMMUNICATOR, &s->communicator, e->communicator);
    at = put_signed(at, e->peer);
    at = put_if_new(at, head, NEW_TAG, &s->tag, e->tag);
    if (op != OP_POST && op != OP_PROBE) at = put_if_new(at, head, NEW_BYTES, &s->bytes, e->bytes);
  }
  if (op == OP_RECEIVED) at = put_signed(at, posts_since);
  trace_commit(at);
}

void record_plain(call *c, enum operation op) {
  record(c, op, NULL, 0);
}

void record_envelope(call *c, enum operation op, envelope e) {
  record(c, op, &e, 0);
}

void record_received(call *c, int64_t posts_since, envelope e) {
  record(c, OP_RECEIVED, &e, posts_since);
}

bool poll_succeeded(call *c, bool succeeded) {
  if (succeeded) return true;
  c->written = true;
  site *s = site_of(c->function, c->caller);
  if (s) {
    s->failed_polls++;
    s->polling_ns += (int64_t)(c->end - c->start);
  }
  return false;
}
