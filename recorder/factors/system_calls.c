// The wrapper of syscall. C++'s futures and Rust's runtime make their timed waits with it, and draw
// random bytes.
#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "deadlines.h"
#include "process_ids.h"
#include "streams.h"

// An allocator may call it before any function can be looked up, so the kernel is asked directly.
#if defined(__x86_64__) || defined(__aarch64__)
static long ask_kernel(long number, long a, long b, long c, long d, long e, long f) {
#ifdef __x86_64__
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#else
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                   x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                   x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
#endif
}

enum { LARGEST_ERROR = 4095 };

// Arguments that were not given are passed on all the same, which both calling conventions allow.
EXPORTED long wrap_syscall(long number, long a, long b, long c, long d, long e,
                           long f) __asm__("syscall");
long wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
  struct timespec room;
  if (number == SYS_futex && (b & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET) {
    clockid_t clock = b & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    d = (long)moved_deadline(CALLER, clock, (const struct timespec *)d, &room);
  } else if (number == SYS_tgkill) {
    a = real_process_id((pid_t)a, CALLER);
    b = real_process_id((pid_t)b, CALLER);
  }
  long result = ask_kernel(number, a, b, c, d, e, f);
  if (result < 0 && result >= -LARGEST_ERROR) {
    errno = (int)-result;
    return -1;
  }
  if (number == SYS_getrandom && factors_enter(CALLER)) {
    take_bytes(RANDOM_BYTES, (void *)a, result);
    recorder_leave();
  }
  return result;
}
#endif
