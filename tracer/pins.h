// Counts the program's own readings of the clock. In a control run it also makes those, and random
// bytes and the process id, repeat. Only the main thread's calls outside MPI are touched.
#pragma once

#include <stdint.h>
#include <time.h>

int real_clock(clockid_t clock, struct timespec *now);
int64_t count_clock_readings(void);
