// Sends and posted receives, numbered so that later records can refer to them.
#pragma once

#include <mpi.h>

#include "calls.h"

typedef struct {
  // False where there is no message: MPI_PROC_NULL, or a communicator that is not known.
  bool real;
  bool is_send;
  envelope wanted;
  int64_t number;
} message;

// Wildcards resolve through the status, so the tracer needs one even when the program does not.
#define ENSURE_STATUS(status) \
  MPI_Status own_status;      \
  if (status == MPI_STATUS_IGNORE) status = &own_status

int64_t payload_bytes(int64_t count, MPI_Datatype type);

message outgoing(const call *c, int count, MPI_Datatype type, int target, int tag, MPI_Comm comm);
message incoming(const call *c, int source, int tag, MPI_Comm comm);

// Records the send or the posted receive, and returns it with its number.
message message_post(call *c, message m);
void message_received(call *c, const message *m, const MPI_Status *status);
void message_probed(call *c, const message *m, const MPI_Status *status);

// Records what a receive matched although the program has not taken its message.
void message_resolved(const message *m, const MPI_Status *status);
void message_cancelled(const message *m);
