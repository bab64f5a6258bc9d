#include "pins.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include "wrapper.h"

// A steady clock advances by one tick with each reading, so that measured times repeat. With a tick
// of one microsecond, the real times of short sections would often be the very same.
enum { TICK_NS = 13000, SECOND_NS = 1000000000 };

// Both lie in the past, so that no wait until a time lasts long.
static const int64_t FIRST_DATE = 1500000000, FIRST_UPTIME = 64;

// A shifted clock gives other seeds, while doubles still round its differences alike: those of the
// date are coarse enough to allow 1/64 s more.
static const int64_t SHIFT_NS = SECOND_NS, FURTHER_SHIFT_OF_DATE_NS = SECOND_NS / 64;

// No process has this id, so a signal to it hits none.
enum { PINNED_PROCESS_ID = 1 << 23 };

static THREAD_LOCAL bool is_main_thread;
static bool is_steady, is_shifted, pins_random;
static int64_t readings;
static int (*next_clock)(clockid_t, struct timespec *);

__attribute__((constructor)) static void read_pins(void) {
  next_clock = find_next("clock_gettime");
  const char *pins = getenv("REPRISE_PINS") ?: "";
  is_steady = strstr(pins, "clock");
  is_shifted = strstr(pins, "shifted");
  pins_random = strstr(pins, "random");
  is_main_thread = true;
}

// An allocator may read the clock before any function can be looked up.
int real_clock(clockid_t clock, struct timespec *now) {
  return next_clock ? next_clock(clock, now) : (int)syscall(SYS_clock_gettime, clock, now);
}

int64_t count_clock_readings(void) {
  return readings;
}

static bool is_programs_call(void) {
  return is_main_thread && current_nesting() == OUTSIDE_MPI;
}

// Counts a reading, and returns whether it is to be steady.
static bool reads_steady_clock(void) {
  if (!is_programs_call()) return false;
  readings++;
  return is_steady;
}

static int64_t steady_ns(bool is_date) {
  int64_t shift = SHIFT_NS + (is_date ? FURTHER_SHIFT_OF_DATE_NS : 0);
  return (is_date ? FIRST_DATE : FIRST_UPTIME) * SECOND_NS + (is_shifted ? shift : 0) +
         readings * TICK_NS;
}

static struct timeval steady_timeval(bool is_date) {
  return (struct timeval){steady_ns(is_date) / SECOND_NS, steady_ns(is_date) % SECOND_NS / 1000};
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  // Allocators read the coarse clock as they please.
  if (clock == CLOCK_MONOTONIC_COARSE || !reads_steady_clock()) return real_clock(clock, now);
  int64_t ns =
      steady_ns(clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI);
  *now = (struct timespec){ns / SECOND_NS, ns % SECOND_NS};
  return 0;
}

// The C libraries do not agree on its parameters.
int pinned_gettimeofday(struct timeval *now, void *zone) __asm__("gettimeofday");
int pinned_gettimeofday(struct timeval *now, void *zone) {
  static int (*next)(struct timeval *, void *);
  if (!next) next = find_next("gettimeofday");
  int result = next(now, zone);
  if (now && reads_steady_clock()) *now = steady_timeval(true);
  return result;
}

time_t time(time_t *also) {
  time_t now = reads_steady_clock() ? steady_timeval(true).tv_sec : NEXT(time)(NULL);
  if (also) *also = now;
  return now;
}

clock_t clock(void) {
  return reads_steady_clock() ? steady_ns(false) / (SECOND_NS / CLOCKS_PER_SEC) : NEXT(clock)();
}

clock_t times(struct tms *used) {
  if (!reads_steady_clock()) return NEXT(times)(used);
  clock_t now = steady_ns(false) / (SECOND_NS / sysconf(_SC_CLK_TCK));
  if (used) *used = (struct tms){.tms_utime = now};
  return now;
}

// Page faults and the peak of memory are measured too.
int getrusage(__rusage_who_t who, struct rusage *used) {
  if (!reads_steady_clock()) return NEXT(getrusage)(who, used);
  *used = (struct rusage){.ru_utime = steady_timeval(false)};
  return 0;
}

static double wall_time(double (*real)(void)) {
  if (reads_steady_clock())
    return (double)(FIRST_UPTIME + is_shifted) + (double)readings / (1 << 20);
  nesting outer = set_nesting(INSIDE_MPI);
  double now = real();
  set_nesting(outer);
  return now;
}

double MPI_Wtime(void) {
  return wall_time(NEXT(MPI_Wtime));
}

double PMPI_Wtime(void) {
  return wall_time(NEXT(PMPI_Wtime));
}

static bool fill_if_pinned(void *bytes, size_t size) {
  static uint64_t drawn;
  if (!pins_random || !is_programs_call()) return false;
  for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)combine_keys(++drawn, 0);
  return true;
}

ssize_t getrandom(void *bytes, size_t size, unsigned flags) {
  return fill_if_pinned(bytes, size) ? (ssize_t)size : syscall(SYS_getrandom, bytes, size, flags);
}

int getentropy(void *bytes, size_t size) {
  return getrandom(bytes, size, 0) == (ssize_t)size ? 0 : -1;
}

// std::random_device asks the processor itself.
unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
  (void)device;
  unsigned number;
  while (getentropy(&number, sizeof number)) {
  }
  return number;
}

pid_t getpid(void) {
  return pins_random && is_programs_call() ? PINNED_PROCESS_ID : (pid_t)syscall(SYS_getpid);
}
