// Small programs for three ranks with planted causes of non-determinism, and innocent bystanders.
// A line that is to be reported names its program and cause in a comment.
// usage: planted PROGRAM RUN
//
// The run's number decides each race. Ranks take turns through files, which MPI does not see.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INT(value) &(value), 1, MPI_INT
#define WORLD MPI_COMM_WORLD
#define ANY MPI_ANY_SOURCE
#define NO_STATUS MPI_STATUS_IGNORE

static int rank, coin, second_coin, data;

static void give_turn(int turn) {
  char name[20];
  snprintf(name, sizeof name, "turn-%d", turn);
  fclose(fopen(name, "w"));
}

static void await_turn(int turn) {
  char name[20];
  snprintf(name, sizeof name, "turn-%d", turn);
  while (access(name, F_OK)) usleep(500);
}

// Ranks 1 and 2 send to rank 0. The loser waits until rank 0 gives the turn with the tag's number.
static void compete(int tag, int toss) {
  if (rank == 2 - toss) await_turn(tag);
  if (rank > 0) MPI_Send(INT(rank), 0, tag, WORLD);
}

static void busy_exchange(void) {
  for (int i = 0, got; i < 200; i++) {
    MPI_Sendrecv(INT(i), (rank + 1) % 3, 99, INT(got), (rank + 2) % 3, 99, WORLD, NO_STATUS);
  }
}

static void busy_bystander(void) {
  busy_exchange();
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);  // busy_bystander: wildcard
  }
  busy_exchange();
}

// The second receive varies along with the first, but has no choice.
static void last_one_left(void) {
  compete(1, coin);
  if (rank > 0) return;
  MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);  // last_one_left: wildcard
  give_turn(1);
  MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);
}

// Rank 0 asks the ranks one at a time, so each wildcard for a reply has one possible sender.
static void followers(void) {
  int order[2];
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Recv(INT(order[i]), ANY, 1, WORLD, NO_STATUS);  // followers: wildcard
  }
  for (int i = 0; rank == 0 && i < 2; i++) {
    MPI_Send(INT(data), order[i], 10 + i, WORLD);
    MPI_Recv(INT(data), ANY, 2, WORLD, NO_STATUS);
  }
  if (rank == 0) return;
  MPI_Recv(INT(data), 0, MPI_ANY_TAG, WORLD, NO_STATUS);
  MPI_Send(INT(data), 0, 2, WORLD);
}

// The second wildcard could race, but always meets the same sends.
static void steady_wildcard(void) {
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);  // steady_wildcard: wildcard
  }
  compete(2, 0);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(2)) {
    MPI_Recv(INT(data), ANY, 2, WORLD, NO_STATUS);
  }
}

static void two_races(void) {
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);  // two_races: wildcard
  }
  MPI_Barrier(WORLD);
  compete(2, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(2)) {
    MPI_Request request;
    MPI_Irecv(INT(data), ANY, 2, WORLD, &request);  // two_races: wildcard
    MPI_Wait(&request, NO_STATUS);
  }
}

static int take_any(int tag) {
  MPI_Recv(INT(data), ANY, tag, WORLD, NO_STATUS);  // shared_helper: wildcard
  return data;
}

static int racy_caller(void) {
  int winner = take_any(1);
  give_turn(1);
  take_any(1);
  return winner;
}

static void calm_caller(void) {
  take_any(2);
}

// The winner alone then sends to the other caller, which so varies without a choice.
static void shared_helper(void) {
  compete(1, coin);
  int winner = rank == 0 ? racy_caller() : 0;
  MPI_Bcast(INT(winner), 0, WORLD);
  if (rank == winner) MPI_Send(INT(rank), 0, 2, WORLD);
  if (rank == 0) calm_caller();
}

static void probe_then_receive(void) {
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Status status;
    for (int found = 0; !found;) {
      MPI_Iprobe(ANY, 1, WORLD, &found, &status);  // probe_then_receive: wildcard
    }
    MPI_Recv(INT(data), status.MPI_SOURCE, 1, WORLD, NO_STATUS);
  }
}

static void matched_probe(void) {
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Message message;
    MPI_Mprobe(ANY, 1, WORLD, &message, NO_STATUS);  // matched_probe: wildcard
    MPI_Mrecv(INT(data), &message, NO_STATUS);
  }
}

// A reduction does not hold its senders back, so their messages race across it.
static void across_a_reduction(void) {
  int sum;
  if (rank == 1) compete(1, coin);
  if (rank == 0) {
    MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);  // across_a_reduction: wildcard
    give_turn(1);
  }
  MPI_Reduce(&rank, INT(sum), MPI_SUM, 0, WORLD);
  if (rank == 2) compete(1, coin);
  if (rank == 0) MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);
}

static void wait_for_any(void) {
  compete(1, coin);
  if (rank > 0) return;
  int got[2];
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++) MPI_Irecv(INT(got[i]), i + 1, 1, WORLD, &requests[i]);
  for (int i = 0, index; i < 2; i++, give_turn(1)) {
    MPI_Waitany(2, requests, &index, NO_STATUS);  // wait_for_any: completion_order
  }
}

static void round_robin(void) {
  compete(1, coin);
  for (int from = 1, left = 2, found; rank == 0 && left > 0; from = 3 - from) {
    MPI_Iprobe(from, 1, WORLD, &found, NO_STATUS);  // round_robin: completion_order
    if (!found) continue;
    MPI_Recv(INT(data), from, 1, WORLD, NO_STATUS);
    give_turn(1);
    left--;
  }
}

// Rank 0 does other work for as long as its test fails.
static void work_while_waiting(void) {
  MPI_Request request;
  int works = 0, done = 0;
  if (rank == 0) MPI_Irecv(INT(data), 1, 1, WORLD, &request);
  while (rank == 0 && !done) {
    MPI_Test(&request, &done, NO_STATUS);  // work_while_waiting: completion_order
    if (done || works > 2 * coin) continue;
    MPI_Send(INT(works), 2, 2, WORLD);
    if (++works > 2 * coin) give_turn(1);
  }
  if (rank == 0) MPI_Send(INT(works), 2, 3, WORLD);
  if (rank == 1) compete(1, 1);
  for (MPI_Status status = {.MPI_TAG = 2}; rank == 2 && status.MPI_TAG == 2;) {
    MPI_Recv(INT(data), 0, MPI_ANY_TAG, WORLD, &status);
  }
}

// The test spins for as long as it takes, and its message follows from the race.
static void spinning_bystander(void) {
  int order[2];
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Recv(INT(order[i]), ANY, 1, WORLD, NO_STATUS);  // spinning_bystander: wildcard
  }
  if (rank > 0) MPI_Send(INT(rank), 0, 2, WORLD);
  for (int i = 0; rank == 0 && i < 2; i++) {
    MPI_Request request;
    MPI_Irecv(INT(data), order[i], 2, WORLD, &request);
    for (int done = 0; !done;) MPI_Test(&request, &done, NO_STATUS);
  }
}

static void random_neighbour(void) {
  int neighbour = 1 + coin;
  MPI_Bcast(INT(neighbour), 0, WORLD);
  if (rank == 0) MPI_Send(INT(data), neighbour, 1, WORLD);  // random_neighbour: program
  if (rank == neighbour) MPI_Recv(INT(data), 0, 1, WORLD, NO_STATUS);
  MPI_Barrier(WORLD);
  busy_exchange();
}

static void optional_send(void) {
  for (int step = 0; step < 4; step++) {
    int sends = step % 2 == coin || (step == 3 && second_coin);
    if (rank == 0 && sends) MPI_Send(INT(data), 1, 1, WORLD);  // optional_send: program
    if (rank == 1 && sends) MPI_Recv(INT(data), 0, 1, WORLD, NO_STATUS);
    MPI_Barrier(WORLD);
  }
}

static void random_size(void) {
  char text[2] = "";
  MPI_Bcast(text, 1 + coin, MPI_CHAR, 0, WORLD);  // random_size: program
}

// Only a pair of runs in which the race falls alike shows that the size varies by itself.
static void race_then_chance(void) {
  char text[2] = "";
  compete(1, coin);
  for (int i = 0; rank == 0 && i < 2; i++, give_turn(1)) {
    MPI_Recv(INT(data), ANY, 1, WORLD, NO_STATUS);  // race_then_chance: wildcard
  }
  MPI_Barrier(WORLD);
  MPI_Bcast(text, 1 + second_coin, MPI_CHAR, 0, WORLD);  // race_then_chance: program
}

#define PROGRAM(name) \
  if (!strcmp(argv[1], #name)) name()

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  coin = atoi(argv[2]) % 2;
  second_coin = atoi(argv[2]) > 2;
  PROGRAM(busy_bystander);
  PROGRAM(last_one_left);
  PROGRAM(followers);
  PROGRAM(steady_wildcard);
  PROGRAM(two_races);
  PROGRAM(shared_helper);
  PROGRAM(probe_then_receive);
  PROGRAM(matched_probe);
  PROGRAM(across_a_reduction);
  PROGRAM(wait_for_any);
  PROGRAM(round_robin);
  PROGRAM(work_while_waiting);
  PROGRAM(spinning_bystander);
  PROGRAM(random_neighbour);
  PROGRAM(optional_send);
  PROGRAM(random_size);
  PROGRAM(race_then_chance);
  return MPI_Finalize();
}
