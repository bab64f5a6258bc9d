#include "messages.h"

#include "communicators.h"
#include "trace_file.h"

static int64_t sends, posts;

int64_t payload_bytes(int64_t count, MPI_Datatype type) {
  // With no elements, the type may be one that cannot be queried.
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

message incoming(const call *c, int source, int tag, MPI_Comm comm) {
  if (source == MPI_PROC_NULL) return (message){.real = false};
  envelope wanted = {communicator_id(c, comm), source == MPI_ANY_SOURCE ? WILDCARD : source,
                     tag == MPI_ANY_TAG ? WILDCARD : tag, 0};
  return (message){.real = wanted.communicator != COMMUNICATOR_UNKNOWN, .wanted = wanted};
}

message outgoing(const call *c, int count, MPI_Datatype type, int target, int tag, MPI_Comm comm) {
  message m = incoming(c, target, tag, comm);
  m.is_send = true;
  if (m.real) m.wanted.bytes = payload_bytes(count, type);
  return m;
}

message message_post(call *c, message m) {
  if (m.real) {
    record_envelope(c, m.is_send ? OP_SEND : OP_POST, m.wanted);
    m.number = m.is_send ? ++sends : ++posts;
  }
  return m;
}

static envelope delivered(const message *m, const MPI_Status *status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return (envelope){m->wanted.communicator, status->MPI_SOURCE, status->MPI_TAG, bytes};
}

void message_received(call *c, const message *m, const MPI_Status *status) {
  if (m->real) record_received(c, posts - m->number, delivered(m, status));
}

void message_probed(call *c, const message *m, const MPI_Status *status) {
  if (!m->real) return;
  record_envelope(c, OP_PROBE, m->wanted);
  record_envelope(c, OP_FOUND, delivered(m, status));
}

void message_resolved(const message *m, const MPI_Status *status) {
  if (!m->real || m->is_send) return;
  int64_t numbers[] = {posts - m->number, status->MPI_SOURCE, status->MPI_TAG};
  trace_note(NOTE_RESOLVED, numbers, 3, NULL);
}

void message_cancelled(const message *m) {
  int64_t since = (m->is_send ? sends : posts) - m->number;
  trace_note(m->is_send ? NOTE_SEND_CANCELLED : NOTE_POST_CANCELLED, &since, 1, NULL);
}
