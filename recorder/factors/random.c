// The factor `random`: wrappers of the calls that draw random bytes. reads.c has the devices.
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "streams.h"

static ssize_t draw(void *bytes, size_t size, unsigned flags, const void *caller) {
  ssize_t drawn = syscall(SYS_getrandom, bytes, size, flags);
  if (drawn > 0 && factors_enter(caller)) {
    take_bytes(RANDOM_BYTES, bytes, drawn);
    recorder_leave();
  }
  return drawn;
}

static int draw_all(void *bytes, size_t size, const void *caller) {
  for (size_t done = 0; done < size;) {
    ssize_t drawn = draw((char *)bytes + done, size - done, 0, caller);
    if (drawn < 0 && errno != EINTR) return -1;
    if (drawn > 0) done += drawn;
  }
  return 0;
}

static uint32_t draw_word(const void *caller) {
  uint32_t word = 0;
  draw_all(&word, sizeof word, caller);
  return word;
}

EXPORTED ssize_t getrandom(void *bytes, size_t size, unsigned flags) {
  return draw(bytes, size, flags, CALLER);
}

EXPORTED int getentropy(void *bytes, size_t size) {
  return draw_all(bytes, size, CALLER);
}

EXPORTED void arc4random_buf(void *bytes, size_t size) {
  draw_all(bytes, size, CALLER);
}

EXPORTED uint32_t arc4random(void) {
  return draw_word(CALLER);
}

// Words below the remainder would make the small results likelier.
EXPORTED uint32_t arc4random_uniform(uint32_t bound) {
  if (bound < 2) return 0;
  uint32_t word;
  while ((word = draw_word(CALLER)) < -bound % bound) {
  }
  return word % bound;
}

// std::random_device asks the processor itself.
EXPORTED unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
  (void)device;
  return draw_word(CALLER);
}
