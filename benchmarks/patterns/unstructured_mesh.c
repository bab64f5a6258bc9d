// Ranks on a 3-D torus send to a few nearby ranks, which some of them pick anew each time.
#include <stdlib.h>

#include "pattern.h"

enum { REACH = 3, MOST_DESTINATIONS = 10 };

static bool is_nearby(const int grid[3], int a, int b) {
  for (int axis = 0; axis < 3; a /= grid[axis], b /= grid[axis], axis++) {
    int apart = abs(a % grid[axis] - b % grid[axis]);
    if (apart > REACH && grid[axis] - apart > REACH) return false;
  }
  return true;
}

static void pick_destinations(const settings *s, const iteration *it, char *is_destination) {
  int *candidates = allocate((size_t)s->size, sizeof(int));
  int count = 0;
  for (int rank = 0; rank < s->size; rank++) {
    if (rank != s->rank && is_nearby(s->grid, s->rank, rank)) candidates[count++] = rank;
  }
  bool picks_afresh = s->rank < share_of(s->topology, s->size);
  random_stream stream = picks_afresh ? fresh_stream(s, it) : fixed_stream(s);
  shuffle(&stream, candidates, count);
  for (int i = 0; i < (count + 1) / 2 && i < MOST_DESTINATIONS; i++) {
    is_destination[candidates[i]] = true;
  }
  free(candidates);
}

// Returns how many ranks send to this one, and lists them in ascending order.
static int learn_senders(const settings *s, const char *is_destination, int *senders) {
  char *is_sender = allocate((size_t)s->size, 1);
  MPI_Alltoall(is_destination, 1, MPI_CHAR, is_sender, 1, MPI_CHAR, MPI_COMM_WORLD);
  int count = 0;
  for (int rank = 0; rank < s->size; rank++) {
    if (is_sender[rank]) senders[count++] = rank;
  }
  free(is_sender);
  return count;
}

void run_iteration(const settings *s, const iteration *it) {
  char *is_destination = allocate((size_t)s->size, 1);
  int *senders = allocate((size_t)s->size, sizeof(int));
  pick_destinations(s, it, is_destination);
  int expected = learn_senders(s, is_destination, senders);
  int named = expected - share_of(it->level, expected);

  size_t size = (size_t)s->message_size;
  char *inbox = allocate((size_t)expected, size);
  MPI_Request *receives = allocate((size_t)expected, sizeof(MPI_Request));
  for (int i = 0; i < named; i++) {
    MPI_Irecv(inbox + i * size, s->message_size, MPI_BYTE, senders[i], it->tag, MPI_COMM_WORLD,
              &receives[i]);
  }
  for (int i = named; i < expected; i++) {
    MPI_Irecv(inbox + i * size, s->message_size, MPI_BYTE, MPI_ANY_SOURCE, it->tag, MPI_COMM_WORLD,
              &receives[i]);
  }

  MPI_Request sends[MOST_DESTINATIONS];
  int sent = 0;
  for (int rank = 0; rank < s->size; rank++) {
    if (!is_destination[rank]) continue;
    MPI_Isend(s->payload, s->message_size, MPI_BYTE, rank, it->tag, MPI_COMM_WORLD, &sends[sent++]);
  }

  for (int i = 0; i < expected; i++) MPI_Wait(&receives[i], MPI_STATUS_IGNORE);
  wait_for_sends(sent, sends);
  free(receives);
  free(inbox);
  free(senders);
  free(is_destination);
}
