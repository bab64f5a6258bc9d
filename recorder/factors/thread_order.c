#include "thread_order.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// The first stretches get a fifth of a second, which outlasts the delays of a busy machine. Later
// ones get less only as far as that was used. A stretch that never ended in the recorded run has no
// duration to go by, and is probably the one that matters.
enum { SHARES_OF_SPARE = 16, SHARES_IF_UNENDED = 2 };
static int64_t spare_ns = 3000000000;

// A waiting thread sleeps, since the others may need its core.
enum { NAP_NS = 100000 };

static unsigned forks;

team_order new_order(stretch *recorded, const unaligned_stretch *reversed) {
  return (team_order){recorded, reversed, forks};
}

void forget_teams(void) {
  forks++;
}

// From the kernel, since clock_gettime would record the reading or give a held one.
static int64_t now_ns(void) {
  struct timespec now;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// NULL unless it is watched.
static stretch *stretch_of(const team_member *member) {
  bool is_watched = member->order.forks == forks && member->threads > 1 &&
                    member->thread < WATCHED_THREADS && member->stretches_done < WATCHED_STRETCHES;
  return is_watched ? &member->order.recorded[member->stretches_done] : NULL;
}

static int count_behind(const unaligned_stretch *earlier, int thread, int threads) {
  int own = earlier->places[thread], behind = 0;
  for (int other = 0; own && other < threads; other++) {
    behind += !earlier->places[other] || earlier->places[other] > own;
  }
  return behind;
}

static void hold_back(const stretch *present, const unaligned_stretch *earlier, int thread,
                      int threads) {
  int behind = count_behind(earlier, thread, threads), programs_errno = errno;
  if (!behind) return;
  int64_t share = __atomic_load_n(&spare_ns, __ATOMIC_RELAXED) /
                  (earlier->finished < earlier->threads ? SHARES_IF_UNENDED : SHARES_OF_SPARE);
  int64_t due = now_ns() + earlier->longest_us * INT64_C(1000);
  // Threads that give up do so in the opposite order too, over the second half of the share.
  int64_t deadline = due + share / 2 + share / 2 * behind / (threads - 1);
  while (__atomic_load_n(&present->finished, __ATOMIC_RELAXED) < behind && now_ns() < deadline) {
    // Unlike nanosleep, this is no point at which the thread can be cancelled.
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &(struct timespec){0, NAP_NS}, NULL);
  }
  // The team is late by as much as the one that waits longest.
  int64_t late = now_ns() - due;
  if (behind == threads - 1 && late > 0) __atomic_sub_fetch(&spare_ns, late, __ATOMIC_RELAXED);
  errno = programs_errno;
}

void start_stretch(team_member *member) {
  stretch *present = stretch_of(member);
  if (!present) return;
  int threads = member->threads < WATCHED_THREADS ? member->threads : WATCHED_THREADS;
  __atomic_store_n(&present->threads, threads, __ATOMIC_RELAXED);
  if (member->order.reversed) {
    hold_back(present, &member->order.reversed[member->stretches_done], member->thread, threads);
  }
  member->start_ns = now_ns();
}

void take_place(team_member *member) {
  stretch *present = stretch_of(member);
  if (!present || present->places[member->thread]) return;
  present->places[member->thread] = __atomic_add_fetch(&present->placed, 1, __ATOMIC_RELAXED);
}

void end_stretch(team_member *member) {
  stretch *present = stretch_of(member);
  if (!present) return;
  take_place(member);
  int64_t us = (now_ns() - member->start_ns) / 1000;
  uint32_t own = us < UINT32_MAX ? us : UINT32_MAX, longest = 0;
  while (own > longest && !__atomic_compare_exchange_n(&present->longest_us, &longest, own, false,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  __atomic_add_fetch(&present->finished, 1, __ATOMIC_RELAXED);
  member->stretches_done++;
}
