#include "printing.h"

#include <errno.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

#include "signs.h"
#include "wrapper.h"

static bool has_printed, knows_rank, has_said_so;

static void tell_runner(void) {
  if (!has_printed || !knows_rank || has_said_so) return;
  has_said_so = true;
  int error = errno;
  close(open_sign("printed", 0));
  errno = error;
}

static void note_use_of(int descriptor) {
  if (descriptor != STDOUT_FILENO) return;
  has_printed = true;
  tell_runner();
}

void printing_start(void) {
  knows_rank = true;
  tell_runner();
}

// The C library's own writes pass no wrapper, but give the stream an orientation.
__attribute__((destructor)) static void look_at_stdout(void) {
  if (fwide(stdout, 0)) note_use_of(STDOUT_FILENO);
}

ssize_t write(int descriptor, const void *data, size_t size) {
  note_use_of(descriptor);
  return NEXT(write)(descriptor, data, size);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  note_use_of(descriptor);
  return NEXT(writev)(descriptor, parts, count);
}
