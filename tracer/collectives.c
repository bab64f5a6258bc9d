#include "collectives.h"

#include "communicators.h"

// On an intercommunicator the root's own group passes MPI_ROOT or MPI_PROC_NULL, both negative.
static envelope envelope_of(int64_t id, int root, share own) {
  return (envelope){id, root < 0 ? WILDCARD : root, own.hears_from_all, own.bytes};
}

void await_collective(call *c, MPI_Comm comm, int root) {
  await_envelope(c, OP_COLLECTIVE, envelope_of(communicator_id(comm), root, (share){0}));
}

message record_collective(call *c, MPI_Comm comm, int64_t id, int root, share own,
                          bool is_complete) {
  if (!is_intracommunicator(comm)) own.bytes = 0;
  envelope e = envelope_of(id, root, own);
  if (!is_known(c, e)) return NO_MESSAGE;
  record_digest(c, NOTE_SENT_DIGEST, own.digest);
  if (is_complete) record_digest(c, NOTE_RESULT_DIGEST, add_buffer(0, own.result));
  return (message){.kind = OP_COLLECTIVE,
                   .number = record_envelope(c, OP_COLLECTIVE, e, 0),
                   .payload = own.result};
}
