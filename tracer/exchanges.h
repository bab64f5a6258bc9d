// MPI_Isendrecv, as a send from a copy and a receive whose request the program gets.
#pragma once

#include "replay.h"

// Larger ones are passed on as they are, which leaves a gap.
bool fits_exchange(buffer out, buffer in);

// Ends the call, and returns its result.
int start_exchange(call *c, buffer out, origin to, buffer in, origin from, MPI_Request *request);

// Waits for the sends of the copies.
void finish_exchanges(void);
