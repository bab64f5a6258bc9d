#include "persistent.h"

#include "communicators.h"
#include "declared.h"
#include "plan.h"
#include "replay.h"
#include "request_entries.h"
#include "requests.h"

// Its starts are recorded at the site that prepared it, whose function says what it does.
typedef struct prepared_collective {
  collective given;
  stream *stream;
  site *site;
  share own;
} prepared_collective;

void send_prepared(MPI_Request handle, message m, buffer payload) {
  if (m.kind) m.payload = hold_buffer(payload);
  remember_request(handle, with_size(m, payload), true);
}

void receive_prepared(MPI_Request handle, message m, buffer room, MPI_Comm comm) {
  m.payload = room;
  remember_request(handle, m, true);
  request *r = find_request(handle);
  if (r) r->comm = comm;
}

void partitions_prepared(MPI_Request handle, message m, buffer all) {
  m.wanted.tag = FIRST_PARTITIONED_TAG - m.wanted.tag;
  if (is_send(m)) m.payload = hold_buffer(all);
  remember_request(handle, with_size(m, all), true);
}

void collective_prepared(call *c, MPI_Request handle, collective given) {
  envelope own = {.communicator = describe_communicator(c, given.comm, given.comm)};
  remember_request(handle, (message){.kind = OP_COLLECTIVE, .wanted = own}, true);
  request *r = find_request(handle);
  if (r && !r->collective) r->collective = allocate_or_stop(sizeof *r->collective);
  if (r && r->collective) *r->collective = (prepared_collective){given, c->stream, c->site, {0}};
}

// A site belongs to one thread's stream.
static site *site_of_start(call *c, const request *r, site *own) {
  return r->message.kind == OP_COLLECTIVE && r->collective->stream == c->stream
             ? r->collective->site
             : own;
}

static void replace_receive(call *c, awaited *starting) {
  message *m = &starting->copy.message;
  origin of = replay_receive(c, m, (origin){.source = CHOSEN_FREELY, .comm = starting->copy.comm});
  bool is_as_asked = m->must_match && of.source == m->wanted.peer && of.tag == m->wanted.tag;
  if (of.source == CHOSEN_FREELY || is_as_asked) return;
#if HAS_LARGE_COUNTS
  PMPI_Recv_init_c((void *)m->payload.data, m->payload.count, m->payload.type, of.source, of.tag,
                   of.comm, &starting->entry->stand_in);
#else
  PMPI_Recv_init((void *)m->payload.data, (int)m->payload.count, m->payload.type, of.source, of.tag,
                 of.comm, &starting->entry->stand_in);
#endif
}

static void before_start(call *c, awaited *starting) {
  request *r = starting->entry;
  if (r->stand_in) PMPI_Request_free(&r->stand_in);
  r->stand_in = 0;
  if (r->message.kind == OP_POST) {
    replace_receive(c, starting);
  } else if (r->message.kind == OP_COLLECTIVE) {
    replay_collective(c, r->collective->given.comm, r->collective->given.root);
    r->collective->own = take_share(r->collective->given);
  } else {
    replay_send(c, r->message);
  }
}

bool requests_starting(call *c, int count, MPI_Request *handles) {
  requests_look_up(c, count, handles, NULL);
  site *own = c->site;
  bool sends = false;
  for (int i = 0; i < set_size(c); i++) {
    awaited *starting = in_set(c, i);
    if (starting->copy.persistent) {
      sends |= is_send(starting->copy.message);
      c->site = site_of_start(c, &starting->copy, own);
      handles[i] = starting->handle;
      before_start(c, starting);
      put_stand_in(c, handles, i);
    }
    remember_request(starting->handle, NO_MESSAGE, false);
  }
  c->site = own;
  return sends;
}

static message record_start(call *c, const request *r) {
  message m = r->message;
  if (m.kind == OP_COLLECTIVE) {
    const collective *given = &r->collective->given;
    m = record_collective(c, given->comm, m.wanted.communicator, given->root, r->collective->own,
                          false);
    m.wanted = r->message.wanted;
    m.payload = hold_buffer(m.payload);
    return m;
  }
  if (is_send(m) && !is_partitioned(m)) m.digest = add_buffer(0, m.payload);
  return message_post(c, m);
}

void requests_started(call *c, const MPI_Request *handles) {
  site *own = c->site;
  for (int i = 0; i < set_size(c); i++) {
    const request *started = &in_set(c, i)->copy;
    if (!started->persistent) continue;
    call_moves_to(c, site_of_start(c, started, own));
    message m = record_start(c, started);
    remember_request(handles[i], m, true);
    request *r = m.digest ? find_request(handles[i]) : NULL;
    if (r) watch_send(&r->watched, m);
  }
  c->site = own;
}
