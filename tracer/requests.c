#include "requests.h"

#include <stdlib.h>

#include "table.h"

typedef struct {
  MPI_Request handle;
  message message;
  bool persistent, active, cancelling;
} request;

typedef struct orphan {
  request request;
  struct orphan *next;
} orphan;

static table requests = TABLE_OF(request);

// Requests that the program freed before anyone knew what they match or whether they are cancelled.
static orphan *orphans;
static size_t orphan_count, next_sweep_at = 1;

static request *find(MPI_Request handle) {
  return table_find(&requests, HANDLE_KEY(handle));
}

static void remember(request r) {
  if (r.message.real) table_put(&requests, HANDLE_KEY(r.handle), &r);
}

void request_posted(MPI_Request handle, message m) {
  remember((request){.handle = handle, .message = m, .active = true});
}

void request_prepared(MPI_Request handle, message m) {
  remember((request){.handle = handle, .message = m, .persistent = true});
}

void request_started(call *c, MPI_Request before, MPI_Request after) {
  const request *r = find(before);
  if (!r || !r->persistent) return;
  message m = message_post(c, r->message);
  table_remove(&requests, HANDLE_KEY(before));
  remember((request){.handle = after, .message = m, .persistent = true, .active = true});
}

void request_cancelling(MPI_Request handle) {
  request *r = find(handle);
  if (r) r->cancelling = true;
}

static bool was_cancelled(const request *r, const MPI_Status *status) {
  int cancelled = 0;
  if (r->cancelling) PMPI_Test_cancelled(status, &cancelled);
  return cancelled;
}

void request_completed(call *c, MPI_Request handle, const MPI_Status *status) {
  request *r = find(handle);
  if (!r || !r->active) return;
  if (was_cancelled(r, status)) {
    message_cancelled(&r->message);
  } else if (!r->message.is_send) {
    message_received(c, &r->message, status);
  }
  r->active = false;
  if (!r->persistent) table_remove(&requests, HANDLE_KEY(handle));
}

static void record_outcome(const request *r, const MPI_Status *status) {
  if (was_cancelled(r, status)) {
    message_cancelled(&r->message);
  } else {
    message_resolved(&r->message, status);
  }
}

void request_observed(MPI_Request handle, const MPI_Status *status) {
  const request *r = find(handle);
  if (r && r->active) record_outcome(r, status);
}

static bool outcome_is_open(const request *r) {
  const envelope *wanted = &r->message.wanted;
  return r->active && (r->cancelling || wanted->peer == WILDCARD || wanted->tag == WILDCARD);
}

static bool record_outcome_if_complete(const request *r) {
  int complete = 0;
  MPI_Status status;
  PMPI_Request_get_status(r->handle, &complete, &status);
  if (complete) record_outcome(r, &status);
  return complete;
}

static void sweep_orphans(bool release_all) {
  for (orphan **link = &orphans; *link;) {
    orphan *o = *link;
    if (record_outcome_if_complete(&o->request) || release_all) {
      PMPI_Request_free(&o->request.handle);
      *link = o->next;
      free(o);
      orphan_count--;
    } else {
      link = &o->next;
    }
  }
  next_sweep_at = 2 * orphan_count + 1;
}

int request_free(MPI_Request *handle) {
  const request *r = find(*handle);
  orphan *adopted = r && outcome_is_open(r) ? malloc(sizeof *adopted) : NULL;
  if (adopted) *adopted = (orphan){*r, orphans};
  table_remove(&requests, HANDLE_KEY(*handle));
  if (!adopted) return PMPI_Request_free(handle);

  orphans = adopted;
  if (++orphan_count >= next_sweep_at) sweep_orphans(false);
  *handle = MPI_REQUEST_NULL;
  return MPI_SUCCESS;
}

void requests_settle(void) {
  sweep_orphans(true);
}
