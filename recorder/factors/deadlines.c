#include "deadlines.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/timerfd.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "../run_places.h"
#include "clock.h"
#include "streams.h"

const struct timespec *moved_deadline(const void *caller, clockid_t clock,
                                      const struct timespec *deadline, struct timespec *room) {
  if (!places.is_follow_up || !deadline || !factors_enter(caller)) return deadline;
  *room = real_deadline(clock, *deadline);
  recorder_leave();
  return room;
}

#define MOVED(clock) moved_deadline(CALLER, clock, deadline, &(struct timespec){0})

#define WRAP_WAIT(name, parameters, arguments) \
  EXPORTED int name parameters {               \
    return REAL(name) arguments;               \
  }
WRAP_WAIT(clock_nanosleep,
          (clockid_t clock, int flags, const struct timespec *deadline, struct timespec *left),
          (clock, flags, flags &TIMER_ABSTIME ? MOVED(clock) : deadline, left))
WRAP_WAIT(sem_timedwait, (sem_t * semaphore, const struct timespec *deadline),
          (semaphore, MOVED(CLOCK_REALTIME)))
WRAP_WAIT(sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *deadline),
          (semaphore, clock, MOVED(clock)))
WRAP_WAIT(pthread_mutex_timedlock, (pthread_mutex_t * mutex, const struct timespec *deadline),
          (mutex, MOVED(CLOCK_REALTIME)))
WRAP_WAIT(pthread_mutex_clocklock,
          (pthread_mutex_t * mutex, clockid_t clock, const struct timespec *deadline),
          (mutex, clock, MOVED(clock)))
WRAP_WAIT(pthread_cond_clockwait,
          (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
           const struct timespec *deadline),
          (condition, mutex, clock, MOVED(clock)))

#define WRAP_LOCK_WAITS(kind)                                                            \
  WRAP_WAIT(pthread_rwlock_timed##kind,                                                  \
            (pthread_rwlock_t * lock, const struct timespec *deadline),                  \
            (lock, MOVED(CLOCK_REALTIME)))                                               \
  WRAP_WAIT(pthread_rwlock_clock##kind,                                                  \
            (pthread_rwlock_t * lock, clockid_t clock, const struct timespec *deadline), \
            (lock, clock, MOVED(clock)))
WRAP_LOCK_WAITS(rdlock)
WRAP_LOCK_WAITS(wrlock)
WRAP_WAIT(pthread_timedjoin_np, (pthread_t thread, void **result, const struct timespec *deadline),
          (thread, result, MOVED(CLOCK_REALTIME)))
WRAP_WAIT(cnd_timedwait, (void *condition, void *mutex, const struct timespec *deadline),
          (condition, mutex, MOVED(CLOCK_REALTIME)))
WRAP_WAIT(mtx_timedlock, (void *mutex, const struct timespec *deadline),
          (mutex, MOVED(CLOCK_REALTIME)))

// A time of zero disarms a timer.
static const struct itimerspec *moved_timer(const void *caller, int flags,
                                            const struct itimerspec *timer,
                                            struct itimerspec *room) {
  if (!(flags & TIMER_ABSTIME) || !timer || !timer->it_value.tv_sec) return timer;
  *room = *timer;
  moved_deadline(caller, CLOCK_OF_DEADLINE, &timer->it_value, &room->it_value);
  return room;
}

EXPORTED int timerfd_settime(int timer, int flags, const struct itimerspec *times,
                             struct itimerspec *earlier) {
  return REAL(timerfd_settime)(timer, flags,
                               moved_timer(CALLER, flags, times, &(struct itimerspec){0}), earlier);
}

// Where the C library has two versions, the older one is for another kind of condition variable.
EXPORTED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    const struct timespec *deadline) {
  static __typeof__(pthread_cond_timedwait) *next;
  if (!next) {
    next = dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
    // A sanitizer's wrapper has no version.
    Dl_info of_any, of_new;
    void *any = REAL(pthread_cond_timedwait);
    if (!next ||
        (dladdr(any, &of_any) && dladdr(next, &of_new) && of_any.dli_fbase != of_new.dli_fbase)) {
      next = any;
    }
  }
  return next(condition, mutex, MOVED(CLOCK_OF_DEADLINE));
}
