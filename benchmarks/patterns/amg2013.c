// Every rank asks every other and answers what it is asked, as in AMG2013's data exchange.
#include <stdlib.h>

#include "pattern.h"

static int peer_at(const settings *s, int index) {
  return index < s->rank ? index : index + 1;
}

// The reply may block: the asker posted its receive before it asked.
static void answer(const settings *s, const iteration *it, int asker, char *inbox) {
  MPI_Recv(inbox, s->message_size, MPI_BYTE, asker, it->tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Send(s->payload, s->message_size, MPI_BYTE, asker, it->tag + 1, MPI_COMM_WORLD);
}

void run_iteration(const settings *s, const iteration *it) {
  int peers = s->size - 1;
  int named = peers - share_of(it->level, peers);
  size_t size = (size_t)s->message_size;
  char *inbox = allocate(1, size);
  char *reply_data = allocate((size_t)peers, size);
  MPI_Request *replies = allocate((size_t)peers, sizeof(MPI_Request));
  MPI_Request *questions = allocate((size_t)peers, sizeof(MPI_Request));

  for (int i = 0; i < named; i++) {
    MPI_Irecv(reply_data + i * size, s->message_size, MPI_BYTE, peer_at(s, i), it->tag + 1,
              MPI_COMM_WORLD, &replies[i]);
  }
  for (int i = named; i < peers; i++) {
    MPI_Irecv(reply_data + i * size, s->message_size, MPI_BYTE, MPI_ANY_SOURCE, it->tag + 1,
              MPI_COMM_WORLD, &replies[i]);
  }
  for (int i = 0; i < peers; i++) {
    MPI_Isend(s->payload, s->message_size, MPI_BYTE, peer_at(s, i), it->tag, MPI_COMM_WORLD,
              &questions[i]);
  }

  for (int i = 0; i < named; i++) answer(s, it, peer_at(s, i), inbox);
  for (int i = named; i < peers; i++) {
    MPI_Status arrived;
    MPI_Probe(MPI_ANY_SOURCE, it->tag, MPI_COMM_WORLD, &arrived);
    answer(s, it, arrived.MPI_SOURCE, inbox);
  }

  for (int i = 0; i < peers; i++) MPI_Wait(&replies[i], MPI_STATUS_IGNORE);
  wait_for_sends(peers, questions);
  free(questions);
  free(replies);
  free(reply_data);
  free(inbox);
}
