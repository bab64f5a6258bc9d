// Notices a send buffer that changes between the start of its send and the completion.
#pragma once

#include "messages.h"

// The sends that one request handle stands for. Those that were complete at once share a handle.
typedef struct watched_send watched_send;

void watch_send(watched_send **sends, message send);

// Call it when the program first completes the handle, which is when all are still MPI's.
void check_sends(call *c, watched_send **sends);
void forget_sends(watched_send **sends);
