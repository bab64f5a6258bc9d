// Sends and posted receives, known by the numbers of their records.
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

#define NO_MESSAGE ((message){.real = false})

int64_t payload_bytes(int64_t count, MPI_Datatype type);

message outgoing(call *c, int count, MPI_Datatype type, int target, int tag, MPI_Comm comm);
message incoming(call *c, int source, int tag, MPI_Comm comm);

// Records the send or the posted receive, and returns it with its number.
message message_post(call *c, message m);
void message_received(call *c, message m, const MPI_Status *status);
void message_probed(call *c, message m, const MPI_Status *status);

// A matched probe posts the receive, which a later call completes by the message's handle.
void message_claim(call *c, message wanted, MPI_Message handle, const MPI_Status *status);
message message_claimed(MPI_Message handle);

// Records what a receive matched although the program has not taken its message.
void message_resolved(call *c, message m, const MPI_Status *status);
void message_cancelled(call *c, message m);
