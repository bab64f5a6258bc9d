#include "calls.h"

#include <endian.h>
#include <mpi.h>
#include <time.h>

enum { MAX_OPERATION_SIZE = 1 + 8 * MAX_NUMBER_SIZE };

static THREAD_LOCAL nesting state;

uint64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

nesting set_nesting(nesting now) {
  nesting before = state;
  state = now;
  return before;
}

// The header says where the thread stands, for the day that it never gets further.
static void mark_position(const call *c, bool is_inside) {
  c->stream->file.header->position = htole32((uint32_t)(c->site->id + 1) << 1 | is_inside);
}

bool call_begin(call *c, const entry *e) {
  // Within a call, PMPI is reached by MPI itself or by another tool that is passing the call on.
  if (state == INSIDE_MPI || (state == MAY_CALL_BACK && e->through_pmpi)) return false;
  *c = (call){.stream = own_stream(), .outer = state};
  if (!c->stream || trace_has_stopped()) return false;
  c->site = site_of(c->stream, e->function, e->caller, e->stack);
  if (!c->site || c->site->is_internal) return false;
  state = INSIDE_MPI;
  mark_position(c, true);
  c->start = monotonic_ns();
  return true;
}

bool call_returned(call *c, int result) {
  c->end = monotonic_ns();
  // MPI does not say which operations of a failed call took place.
  if (result != MPI_SUCCESS) call_fold(c, FOLD_FAILED_CALL);
  return result == MPI_SUCCESS;
}

int call_end(call *c, int result) {
  if (!c->written) record_plain(c, OP_CALL);
  mark_position(c, false);
  state = c->outer;
  return result;
}

static uint8_t *put_if_new(uint8_t *at, uint8_t *head, int flag, int64_t *last, int64_t value) {
  if (value == *last) return at;
  *head |= (uint8_t)flag;
  *last = value;
  return put_signed(at, value);
}

static int64_t record(call *c, enum operation op, const envelope *e, int64_t key_or_post) {
  stream *s = c->stream;
  s->progress += op != OP_MISSED;
  int64_t number = next_number(s);
  uint8_t *head = trace_reserve(&s->file, MAX_OPERATION_SIZE);
  if (!head) return number;
  uint8_t *at = head + 1;
  *head = (uint8_t)(op | (c->written ? SAME_CALL : 0));
  if (!c->written) {
    at = put_unsigned(at, (uint64_t)c->site->id);
    at = put_signed(at, (int64_t)(c->start - s->previous_end));
    at = put_unsigned(at, c->end - c->start);
    s->previous_end = c->end;
    c->written = true;
  }
  if (e) {
    at = put_if_new(at, head, NEW_COMMUNICATOR, &c->site->communicator, e->communicator);
    at = put_signed(at, e->peer);
    at = put_if_new(at, head, NEW_TAG, &c->site->tag, e->tag);
    if (op != OP_POST && op != OP_PROBE) {
      at = put_if_new(at, head, NEW_BYTES, &c->site->bytes, e->bytes);
    }
  }
  if (op == OP_RECEIVED) at = put_signed(at, number - key_or_post);
  if (op == OP_MISSED || op == OP_ANSWERED) at = put_signed(at, key_or_post);
  trace_commit(&s->file, at);
  return number;
}

void record_plain(call *c, enum operation op) {
  record(c, op, NULL, 0);
}

int64_t record_envelope(call *c, enum operation op, envelope e, int64_t post) {
  return record(c, op, &e, post);
}

void call_fold(call *c, enum fold reason) {
  if (c->written) return;
  c->written = true;
  c->site->folded[reason].calls++;
  c->site->folded[reason].ns += (int64_t)(c->end - c->start);
}

int64_t poll_key(int64_t peer, int64_t tag) {
  uint64_t x = (uint64_t)(peer + 1), y = (uint64_t)(tag + 1);
  return (int64_t)((x + y) * (x + y + 1) / 2 + y);
}

void record_miss(call *c, int64_t key) {
  if (c->site->missed_at == c->stream->progress + 1) {
    call_fold(c, FOLD_FAILED_POLL);
  } else {
    c->site->missed_at = c->stream->progress + 1;
    record(c, OP_MISSED, NULL, key);
  }
}

void record_answer(call *c, int64_t key) {
  record(c, OP_ANSWERED, NULL, key);
}

bool poll_succeeded(call *c, bool succeeded, int64_t key) {
  (succeeded ? record_answer : record_miss)(c, key);
  return succeeded;
}
