// Communication that the trace does not show. Any thread may report it at any time.
#pragma once

#include "format.h"

void gap_report(enum gap reason, const char *function);
void gaps_write(void);
