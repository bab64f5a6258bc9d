// Wrappers of the calls that bear on printing without being a plain write: those that change what
// is behind a descriptor, and those that write to it past the wrappers.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "../factors/streams.h"
#include "notes.h"
#include "printed.h"
#include "wrapper.h"

#define WRAP_DESCRIPTOR(name, parameters, arguments, changed) \
  EXPORTED int name parameters {                              \
    int result = REAL(name) arguments;                        \
    forget_descriptor(changed);                               \
    return result;                                            \
  }
WRAP_DESCRIPTOR(dup, (int from), (from), result)
WRAP_DESCRIPTOR(dup2, (int from, int to), (from, to), to)
WRAP_DESCRIPTOR(dup3, (int from, int to, int flags), (from, to, flags), to)
WRAP_DESCRIPTOR(close, (int descriptor), (descriptor), descriptor)

#define WRAP_FCNTL(name)                                                             \
  EXPORTED int name(int descriptor, int command, ...) {                              \
    va_list rest;                                                                    \
    va_start(rest, command);                                                         \
    int result = REAL(name)(descriptor, command, va_arg(rest, void *));              \
    va_end(rest);                                                                    \
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC) forget_descriptor(result); \
    return result;                                                                   \
  }
WRAP_FCNTL(fcntl)
WRAP_FCNTL(fcntl64)

EXPORTED pid_t fork(void) {
  unsigned number = factors_before_fork(CALLER);
  pid_t child = REAL(fork)();
  if (child) return child;
  factors_in_child(number);
  printed_after_fork();
  return 0;
}

// cat tries this first. Any two files may give this answer, so callers then read and write.
EXPORTED ssize_t copy_file_range(int from, off64_t *from_at, int to, off64_t *to_at, size_t size,
                                 unsigned flags) {
  if (!is_printed_to(to)) return REAL(copy_file_range)(from, from_at, to, to_at, size, flags);
  errno = EXDEV;
  return -1;
}

#define WRAP_UNSEEN(name, parameters, arguments) \
  EXPORTED ssize_t name parameters {             \
    if (recorder_enter()) {                      \
      note_unseen_printing(to);                  \
      recorder_leave();                          \
    }                                            \
    return REAL(name) arguments;                 \
  }
WRAP_UNSEEN(sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size))
WRAP_UNSEEN(sendfile64, (int to, int from, off64_t *at, size_t size), (to, from, at, size))
WRAP_UNSEEN(splice,
            (int from, off64_t *from_at, int to, off64_t *to_at, size_t size, unsigned flags),
            (from, from_at, to, to_at, size, flags))

// Since glibc 2.37 these have no stream behind them.
EXPORTED int vdprintf(int to, const char *format, va_list values) {
  char *text;
  if (!is_printed_to(to)) return REAL(vdprintf)(to, format, values);
  int length = vasprintf(&text, format, values);
  if (length < 0) return length;
  ssize_t done = 0, written = 0;
  while (done < length && (written = write(to, text + done, length - done)) >= 0) done += written;
  free(text);
  return written < 0 ? -1 : length;
}

EXPORTED int __vdprintf_chk(int to, int level, const char *format, va_list values) {
  return is_printed_to(to) ? vdprintf(to, format, values)
                           : REAL(__vdprintf_chk)(to, level, format, values);
}

#define WRAP_DPRINTF(name, parameters, call) \
  EXPORTED int name parameters {             \
    va_list values;                          \
    va_start(values, format);                \
    int result = call;                       \
    va_end(values);                          \
    return result;                           \
  }
WRAP_DPRINTF(dprintf, (int to, const char *format, ...), vdprintf(to, format, values))
WRAP_DPRINTF(__dprintf_chk, (int to, int level, const char *format, ...),
             __vdprintf_chk(to, level, format, values))
