#include "clock.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "callers.h"
#include "streams.h"

enum { SECOND_NS = 1000000000, SECOND_US = 1000000 };

// The latest date and uptime that were given, and by how much they were ahead of the real ones.
typedef struct {
  int64_t given_ns, lead_ns;
} reading;
enum { OF_DATE, OF_UPTIME };
static THREAD_LOCAL reading latest_of_thread[2];
static reading latest_of_process[2];

static int (*next_clock)(clockid_t, struct timespec *);

__attribute__((constructor)) static void find_clock(void) {
  next_clock = REAL(clock_gettime);
}

// An allocator may read the clock before any function can be looked up.
static int read_real_clock(clockid_t clock, struct timespec *now) {
  return next_clock ? next_clock(clock, now) : (int)syscall(SYS_clock_gettime, clock, now);
}

static int64_t nanoseconds_of(struct timespec time) {
  return (int64_t)time.tv_sec * SECOND_NS + time.tv_nsec;
}

static struct timespec time_of(int64_t ns) {
  return ns < 0 ? (struct timespec){0} : (struct timespec){ns / SECOND_NS, ns % SECOND_NS};
}

static int64_t take_time(channel used, int64_t real, int64_t unit_ns) {
  int64_t given = take_number(used, real);
  bool is_date = used == DATE_NS || used == DATE_US || used == DATE_S;
  if (is_date || used == UPTIME_NS) {
    reading now = {given * unit_ns, (given - real) * unit_ns};
    int kind = is_date ? OF_DATE : OF_UPTIME;
    // Threads of an ordinary run must not contend for the shared one.
    if (now.lead_ns) latest_of_process[kind] = now;
    latest_of_thread[kind] = now;
  }
  return given;
}

static reading latest(int kind) {
  return latest_of_thread[kind].given_ns ? latest_of_thread[kind] : latest_of_process[kind];
}

struct timespec real_deadline(clockid_t clock, struct timespec deadline) {
  // One that lies centuries ahead means never.
  if (deadline.tv_sec > INT64_MAX / SECOND_NS - 1 || deadline.tv_sec < 0) return deadline;
  int64_t ns = nanoseconds_of(deadline);
  reading date = latest(OF_DATE), uptime = latest(OF_UPTIME);
  if (clock == CLOCK_OF_DEADLINE) {
    bool is_nearer_to_date = llabs(ns - date.given_ns) < llabs(ns - uptime.given_ns);
    clock = is_nearer_to_date ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  }
  int64_t lead = clock == CLOCK_REALTIME    ? date.lead_ns
                 : clock == CLOCK_MONOTONIC ? uptime.lead_ns
                                            : 0;
  return lead && !__builtin_sub_overflow(ns, lead, &ns) ? time_of(ns) : deadline;
}

static channel channel_of(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
      return DATE_NS;
    case CLOCK_TAI:
      return ATOMIC_DATE_NS;
    case CLOCK_MONOTONIC:
      return UPTIME_NS;
    case CLOCK_MONOTONIC_COARSE:
      return COARSE_UPTIME_NS;
    case CLOCK_MONOTONIC_RAW:
      return RAW_UPTIME_NS;
    case CLOCK_BOOTTIME:
      return BOOT_UPTIME_NS;
    case CLOCK_PROCESS_CPUTIME_ID:
      return PROCESS_TIME_NS;
    case CLOCK_THREAD_CPUTIME_ID:
      return THREAD_TIME_NS;
    default:
      return OTHER_TIME_NS;
  }
}

static int read_clock(clockid_t clock, struct timespec *now, const void *caller) {
  int result = read_real_clock(clock, now);
  if (!result && factors_enter(reader_of_clock(caller))) {
    *now = time_of(take_time(channel_of(clock), nanoseconds_of(*now), 1));
    recorder_leave();
  }
  return result;
}

EXPORTED int clock_gettime(clockid_t clock, struct timespec *now) {
  return read_clock(clock, now, CALLER);
}

EXPORTED int timespec_get(struct timespec *now, int base) {
  if (base != TIME_UTC) return REAL(timespec_get)(now, base);
  return read_clock(CLOCK_REALTIME, now, CALLER) ? 0 : base;
}

EXPORTED int ftime(struct timeb *now) {
  struct timespec time;
  int result = read_clock(CLOCK_REALTIME, &time, CALLER);
  *now = (struct timeb){.time = time.tv_sec, .millitm = time.tv_nsec / (SECOND_NS / 1000)};
  return result;
}

// OpenMP's runtime also reads the clock while it waits, so its own readings are not the program's.
#define OPENMP_TIME(name)                           \
  EXPORTED double name(void) {                      \
    struct timespec now;                            \
    read_clock(CLOCK_MONOTONIC, &now, CALLER);      \
    return (double)nanoseconds_of(now) / SECOND_NS; \
  }
OPENMP_TIME(omp_get_wtime)
OPENMP_TIME(omp_get_wtime_)

// The tracer passes the result of MPI_Wtime through this. Whole nanoseconds take a byte or two in
// the record, where a double would take five.
EXPORTED double reprise_take_mpi_time(double seconds) {
  if (!factors_enter(NULL)) return seconds;
  int64_t ns = take_number(MPI_TIME_NS, (int64_t)(seconds * SECOND_NS + 0.5));
  recorder_leave();
  return (double)ns / SECOND_NS;
}

void take_microseconds(channel used, struct timeval *time) {
  int64_t us = take_time(used, (int64_t)time->tv_sec * SECOND_US + time->tv_usec, 1000);
  *time = (struct timeval){us / SECOND_US, us % SECOND_US};
}

// The C libraries do not agree on its parameters.
EXPORTED int take_time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
int take_time_of_day(struct timeval *now, void *zone) {
  struct timespec time;
  if (zone && syscall(SYS_gettimeofday, NULL, zone)) return -1;
  if (!now) return 0;
  read_real_clock(CLOCK_REALTIME, &time);
  *now = (struct timeval){time.tv_sec, time.tv_nsec / 1000};
  if (factors_enter(reader_of_clock(CALLER))) {
    take_microseconds(DATE_US, now);
    recorder_leave();
  }
  return 0;
}

EXPORTED time_t time(time_t *also) {
  struct timespec now;
  read_real_clock(CLOCK_REALTIME_COARSE, &now);
  if (factors_enter(CALLER)) {
    now.tv_sec = take_time(DATE_S, now.tv_sec, SECOND_NS);
    recorder_leave();
  }
  if (also) *also = now.tv_sec;
  return now.tv_sec;
}

EXPORTED clock_t clock(void) {
  clock_t now = REAL(clock)();
  if (factors_enter(CALLER)) {
    now = take_number(PROCESS_TIME_US, now);
    recorder_leave();
  }
  return now;
}

EXPORTED clock_t times(struct tms *used) {
  clock_t now = REAL(times)(used);
  if (!factors_enter(CALLER)) return now;
  now = take_number(UPTIME_TICKS, now);
  if (used) {
    used->tms_cutime = take_number(USER_TICKS, used->tms_cutime);
    used->tms_utime = take_number(USER_TICKS, used->tms_utime);
    used->tms_cstime = take_number(SYSTEM_TICKS, used->tms_cstime);
    used->tms_stime = take_number(SYSTEM_TICKS, used->tms_stime);
  }
  recorder_leave();
  return now;
}
