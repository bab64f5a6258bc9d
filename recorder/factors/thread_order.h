// Records the order in which a team's threads get ahead, and holds them back in the opposite one.
//
// Barriers divide an instance of a parallel region into *stretches*. A thread takes its *place* in
// a stretch when it first comes to a critical section or to the stretch's end. To vary the order,
// each thread waits at the stretch's start until those that came after it in the recorded run have
// reached the end. So any two threads change places, whatever the rest of the team does.
//
// A correct program may need the waiting thread first, for a lock, a flag or an ordered loop. So a
// thread waits only as long as the stretch took in the recorded run, which at most doubles the
// run's time, and then for a share of a few spare seconds that the whole process has.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Only so many of a region's instances, their stretches and their threads are watched. A race is
// mostly there from the start, and a region that runs a million times must cost nothing.
enum { WATCHED_INSTANCES = 4, WATCHED_STRETCHES = 4, WATCHED_THREADS = 64 };

// It lies in the process's record, and so is up to date when a run hangs or crashes.
typedef struct {
  uint32_t longest_us;
  uint8_t threads, placed, finished, unused;
  // From 1 on, or 0 for a thread that has not got that far.
  uint8_t places[WATCHED_THREADS];
} stretch;

// Held values lie at any address.
typedef stretch unaligned_stretch __attribute__((aligned(1)));

typedef struct {
  // Each has WATCHED_STRETCHES. Without the first nothing is done, and without the second nobody
  // is held back.
  stretch *recorded;
  const unaligned_stretch *reversed;
  // Tells an order of this process from one that a fork has left behind.
  unsigned forks;
} team_order;

// One thread's way through an instance.
typedef struct {
  team_order order;
  int thread, threads, stretches_done;
  int64_t start_ns;
} team_member;

team_order new_order(stretch *recorded, const unaligned_stretch *reversed);

void start_stretch(team_member *member);
void take_place(team_member *member);
void end_stretch(team_member *member);

// In the child of a fork, which has neither its parent's record nor the rest of its team.
void forget_teams(void);
