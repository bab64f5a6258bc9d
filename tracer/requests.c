#include "requests.h"

#include <stdlib.h>

typedef struct {
  // The message's number while the request is active, and else 0.
  int64_t active;
  message message;
  bool persistent, cancelling;
} request;

typedef struct {
  request *entry;
  request copy;
  bool is_null;
} awaited;

typedef struct awaited_set {
  size_t room;
  MPI_Status *statuses;
  awaited requests[];
} awaited_set;

typedef struct orphan {
  struct orphan *next;
  MPI_Request handle;
  request request;
} orphan;

static table requests;

static request *find(MPI_Request handle) {
  return table_find(&requests, HANDLE_KEY(handle));
}

static void remember(MPI_Request handle, message m, bool persistent) {
  request *r = m.real ? table_get(&requests, HANDLE_KEY(handle), sizeof *r) : find(handle);
  if (!r) return;
  r->message = m;
  r->persistent = persistent && m.real;
  r->cancelling = false;
  __atomic_store_n(&r->active, m.number, __ATOMIC_RELEASE);
}

void request_posted(MPI_Request handle, message m) {
  remember(handle, m, false);
}

void request_prepared(MPI_Request handle, message m) {
  remember(handle, m, true);
}

void request_cancelling(MPI_Request handle) {
  request *r = find(handle);
  if (r) r->cancelling = true;
}

static awaited_set *make_room(stream *s, size_t count) {
  if (s->awaited && s->awaited->room >= count) return s->awaited;
  free(s->awaited);
  size_t room = 2 * count;
  s->awaited =
      allocate_or_stop(sizeof(awaited_set) + room * (sizeof(awaited) + sizeof(MPI_Status)));
  if (s->awaited) {
    s->awaited->room = room;
    s->awaited->statuses = (MPI_Status *)&s->awaited->requests[room];
  }
  return s->awaited;
}

void requests_await(call *c, int count, const MPI_Request *handles, MPI_Status **statuses) {
  awaited_set *set = count > 0 ? make_room(c->stream, (size_t)count) : NULL;
  if (!set) return;
  for (int i = 0; i < count; i++) {
    request *entry = find(handles[i]);
    set->requests[i] =
        (awaited){entry, entry ? *entry : (request){0}, handles[i] == MPI_REQUEST_NULL};
  }
  if (statuses && *statuses == MPI_STATUSES_IGNORE) *statuses = set->statuses;
}

// Returns whether it was.
static bool record_if_cancelled(call *c, const request *r, const MPI_Status *status) {
  int cancelled = 0;
  if (r->cancelling) PMPI_Test_cancelled(status, &cancelled);
  if (cancelled) message_cancelled(c, r->message);
  return cancelled;
}

bool requests_tested(call *c, int count, bool done) {
  for (int i = 0; c->stream->awaited && i < count; i++) {
    const awaited *tested = &c->stream->awaited->requests[i];
    if (tested->is_null || (tested->copy.persistent && !tested->copy.active)) continue;
    envelope wanted =
        tested->copy.active && count == 1 ? tested->copy.message.wanted : (envelope){0};
    return poll_succeeded(c, done, poll_key(wanted.peer, wanted.tag));
  }
  // Loops go on testing requests that are long complete.
  call_fold(c, FOLD_FAILED_POLL);
  return false;
}

bool any_request_tested(call *c, bool done) {
  if (!done) record_miss(c, ANY_REQUEST);
  return done;
}

void requests_completed(call *c, int count, const int *indices, const MPI_Status *statuses) {
  for (int i = 0; c->stream->awaited && i < count; i++) {
    awaited *done = &c->stream->awaited->requests[indices ? indices[i] : i];
    if (indices) record_answer(c, indices[i]);
    if (!done->copy.active) continue;
    // Another thread may have cancelled it while this one waited.
    done->copy.cancelling |= !done->copy.message.is_send;
    if (!record_if_cancelled(c, &done->copy, &statuses[i]) && !done->copy.message.is_send) {
      message_received(c, done->copy.message, &statuses[i]);
    }
    // This fails, rightly, if another thread has been given the handle since.
    __atomic_compare_exchange_n(&done->entry->active, &done->copy.active, 0, false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
}

bool requests_take(call *c, int count, const MPI_Request *handles) {
  requests_await(c, count, handles, NULL);
  bool sends = false;
  for (int i = 0; c->stream->awaited && i < count; i++) {
    const request *r = &c->stream->awaited->requests[i].copy;
    sends |= r->persistent && r->message.is_send;
    remember(handles[i], NO_MESSAGE, false);
  }
  return sends;
}

void requests_started(call *c, int count, const MPI_Request *handles) {
  for (int i = 0; c->stream->awaited && i < count; i++) {
    const request *r = &c->stream->awaited->requests[i].copy;
    if (r->persistent) remember(handles[i], message_post(c, r->message), true);
  }
}

static void record_outcome(call *c, const request *r, const MPI_Status *status) {
  if (!record_if_cancelled(c, r, status)) message_resolved(c, r->message, status);
}

void request_observed(call *c, MPI_Request handle, const MPI_Status *status) {
  const request *r = find(handle);
  if (r && r->active) record_outcome(c, r, status);
}

static void sweep_orphans(call *c, stream *owner, bool release_all) {
  for (orphan **link = &owner->orphans; *link;) {
    orphan *o = *link;
    int complete = 0;
    MPI_Status status;
    PMPI_Request_get_status(o->handle, &complete, &status);
    if (complete) record_outcome(c, &o->request, &status);
    if (complete || release_all) {
      PMPI_Request_free(&o->handle);
      *link = o->next;
      free(o);
      owner->orphan_count--;
    } else {
      link = &o->next;
    }
  }
  owner->next_sweep_at = 2 * owner->orphan_count + 1;
}

static bool outcome_is_open(const request *r) {
  const envelope *wanted = &r->message.wanted;
  return r->active && (r->cancelling || wanted->peer == WILDCARD || wanted->tag == WILDCARD);
}

bool request_adopt(call *c, const MPI_Request *handle) {
  stream *s = c->stream;
  const request *r = find(*handle);
  orphan *adopted = r && outcome_is_open(r) ? allocate_or_stop(sizeof *adopted) : NULL;
  if (adopted) *adopted = (orphan){s->orphans, *handle, *r};
  remember(*handle, NO_MESSAGE, false);
  if (!adopted) return false;
  s->orphans = adopted;
  if (++s->orphan_count >= s->next_sweep_at) sweep_orphans(c, s, false);
  return true;
}

int leave_to_tracer(MPI_Request *handle) {
  *handle = MPI_REQUEST_NULL;
  return MPI_SUCCESS;
}

void requests_settle(call *finalize) {
  for (stream *s = newest_stream(); s; s = s->next) sweep_orphans(finalize, s, true);
}
