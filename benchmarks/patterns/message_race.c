// Every rank sends to rank 0, which takes the last messages in whatever order they arrive.
#include <stdlib.h>

#include "pattern.h"

static void gather(const settings *s, const iteration *it) {
  int senders = s->size - 1;
  int named = senders - share_of(it->level, senders);
  char *inbox = allocate(1, (size_t)s->message_size);
  for (int sender = 1; sender <= named; sender++) {
    MPI_Recv(inbox, s->message_size, MPI_BYTE, sender, it->tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  for (int taken = named; taken < senders; taken++) {
    MPI_Recv(inbox, s->message_size, MPI_BYTE, MPI_ANY_SOURCE, it->tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  free(inbox);
}

void run_iteration(const settings *s, const iteration *it) {
  if (s->rank == 0) {
    gather(s, it);
  } else {
    MPI_Send(s->payload, s->message_size, MPI_BYTE, 0, it->tag, MPI_COMM_WORLD);
  }
}
