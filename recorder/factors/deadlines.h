// Wrappers of the calls that wait until a time. The program has that time from its own clock, which
// in a follow-up run may be a day ahead of the kernel's.
#pragma once

#include <time.h>

// Returns the deadline to give the kernel, which may be in `room`.
const struct timespec *moved_deadline(const void *caller, clockid_t clock,
                                      const struct timespec *deadline, struct timespec *room);
