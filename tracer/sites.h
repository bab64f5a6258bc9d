// Call sites: an MPI function and the address that called it, each described once in the trace.
#pragma once

#include <stdint.h>

typedef struct {
  int64_t id;
  // An operation leaves out the fields that repeat those of its site's previous one.
  int64_t communicator, tag, bytes;
  int64_t failed_polls, polling_ns;
} site;

// The result holds until the next call. NULL when tracing has stopped.
site *site_of(const char *function, void *caller);
void sites_write_polls(void);
