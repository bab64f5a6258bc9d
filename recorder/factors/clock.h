// The factor `clock`: wrappers of the calls that read a time.
#pragma once

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#include "../factor_format.h"

// Stands for the clock of a wait that only its deadline can tell.
enum { CLOCK_OF_DEADLINE = -1 };

// When the real clock will be where the program's clock is at the deadline.
struct timespec real_deadline(clockid_t clock, struct timespec deadline);

void take_microseconds(channel used, struct timeval *time);
