#include "messages.h"

#include "communicators.h"

static table claimed;

int64_t payload_bytes(int64_t count, MPI_Datatype type) {
  // With no elements, the type may be one that cannot be queried.
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

message incoming(call *c, int source, int tag, MPI_Comm comm) {
  if (source == MPI_PROC_NULL) return NO_MESSAGE;
  envelope wanted = {communicator_id(c, comm), source == MPI_ANY_SOURCE ? WILDCARD : source,
                     tag == MPI_ANY_TAG ? WILDCARD : tag, 0};
  return (message){.real = wanted.communicator != COMMUNICATOR_UNKNOWN, .wanted = wanted};
}

message outgoing(call *c, int count, MPI_Datatype type, int target, int tag, MPI_Comm comm) {
  message m = incoming(c, target, tag, comm);
  m.is_send = true;
  if (m.real) m.wanted.bytes = payload_bytes(count, type);
  return m;
}

message message_post(call *c, message m) {
  if (m.real) m.number = record_envelope(c, m.is_send ? OP_SEND : OP_POST, m.wanted, 0);
  return m;
}

static envelope delivered(message m, const MPI_Status *status) {
  // The quicker call fails only beyond 2 GiB.
  int count = 0;
  PMPI_Get_count(status, MPI_BYTE, &count);
  MPI_Count bytes = count;
  if (count == MPI_UNDEFINED) PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return (envelope){m.wanted.communicator, status->MPI_SOURCE, status->MPI_TAG, bytes};
}

void message_received(call *c, message m, const MPI_Status *status) {
  if (m.real) record_envelope(c, OP_RECEIVED, delivered(m, status), m.number);
}

void message_probed(call *c, message m, const MPI_Status *status) {
  if (!m.real) return;
  record_envelope(c, OP_PROBE, m.wanted, 0);
  record_envelope(c, OP_FOUND, delivered(m, status), 0);
}

void message_claim(call *c, message wanted, MPI_Message handle, const MPI_Status *status) {
  message m = message_post(c, wanted);
  message_resolved(c, m, status);
  message *kept = table_get(&claimed, HANDLE_KEY(handle), sizeof *kept);
  if (kept) *kept = m;
}

message message_claimed(MPI_Message handle) {
  const message *kept = table_find(&claimed, HANDLE_KEY(handle));
  return kept ? *kept : NO_MESSAGE;
}

void message_resolved(call *c, message m, const MPI_Status *status) {
  if (!m.real || m.is_send) return;
  int64_t numbers[] = {next_number(c->stream) - m.number, status->MPI_SOURCE, status->MPI_TAG};
  trace_note(&c->stream->file, NOTE_RESOLVED, numbers, 3, NULL);
}

void message_cancelled(call *c, message m) {
  int64_t back = next_number(c->stream) - m.number;
  trace_note(&c->stream->file, m.is_send ? NOTE_SEND_CANCELLED : NOTE_POST_CANCELLED, &back, 1,
             NULL);
}
