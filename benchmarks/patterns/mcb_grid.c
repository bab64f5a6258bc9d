// Ranks on a ring pass messages on as they get them, like particles in the Monte Carlo Benchmark.
#include <stdlib.h>

#include "pattern.h"

enum { ROUNDS = 10, MESSAGES_PER_LINK = 4, MOST_LINKS = 3, MOST_MESSAGES = 12 };

// Link k leads to the rank k + 1 ahead, and receive i is on link i % links.
typedef struct {
  const settings *s;
  int tag, links, messages;
  MPI_Request receives[MOST_MESSAGES], sends[MOST_MESSAGES];
  int sent, sent_on[MOST_LINKS];
} round_state;

static void send_next(round_state *r, int link) {
  if (r->sent_on[link]++ >= MESSAGES_PER_LINK) return;
  const settings *s = r->s;
  MPI_Isend(s->payload, s->message_size, MPI_BYTE, (s->rank + link + 1) % s->size, r->tag,
            MPI_COMM_WORLD, &r->sends[r->sent++]);
}

static void serve_in_order(round_state *r) {
  for (int link = 0; link < r->links; link++) send_next(r, link);
  for (int i = 0; i < r->messages; i++) {
    MPI_Wait(&r->receives[i], MPI_STATUS_IGNORE);
    send_next(r, i % r->links);
  }
}

static void serve_as_they_come(round_state *r, random_stream *stream) {
  int order[MOST_LINKS] = {0, 1, 2};
  shuffle(stream, order, r->links);
  for (int i = 0; i < r->links; i++) send_next(r, order[i]);

  int arrived[MOST_MESSAGES];
  MPI_Status statuses[MOST_MESSAGES];
  for (int served = 0, count; served < r->messages; served += count) {
    MPI_Testsome(r->messages, r->receives, &count, arrived, statuses);
    for (int i = 0; i < count; i++) send_next(r, arrived[i] % r->links);
  }
}

static bool is_racy(const settings *s, const iteration *it, int round) {
  int racy = share_of(it->level, ROUNDS);
  if (!s->interleaved) return round >= ROUNDS - racy;
  return (round + 1) * racy / ROUNDS > round * racy / ROUNDS;
}

void run_iteration(const settings *s, const iteration *it) {
  int links = s->size - 1 < MOST_LINKS ? s->size - 1 : MOST_LINKS;
  size_t size = (size_t)s->message_size;
  char *inbox = allocate(MOST_MESSAGES, size);
  random_stream stream = fresh_stream(s, it);

  for (int round = 0; round < ROUNDS; round++) {
    round_state r = {.s = s, .tag = it->tag, .links = links, .messages = links * MESSAGES_PER_LINK};
    for (int i = 0; i < r.messages; i++) {
      int predecessor = (s->rank + s->size - i % links - 1) % s->size;
      MPI_Irecv(inbox + i * size, s->message_size, MPI_BYTE, predecessor, r.tag, MPI_COMM_WORLD,
                &r.receives[i]);
    }
    if (is_racy(s, it, round)) {
      serve_as_they_come(&r, &stream);
    } else {
      serve_in_order(&r);
    }
    wait_for_sends(r.sent, r.sends);
    int total;
    MPI_Allreduce(&r.sent, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  free(inbox);
}
