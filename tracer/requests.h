// Remembers which message each request handle stands for.
//
// MPI libraries give one shared handle to all sends that complete at once. That is harmless here:
// a send is recorded where it is posted, and its entry matters only if a cancel succeeds, which
// cannot happen to a send that is already complete.
#pragma once

#include "messages.h"

void request_posted(MPI_Request handle, message m);
void request_prepared(MPI_Request handle, message m);

// Open MPI swaps the handle of a persistent send whose previous message is still under way.
void request_started(call *c, MPI_Request before, MPI_Request after);
void request_cancelling(MPI_Request handle);

// `handle` is the value from before the call, which MPI has since reset.
void request_completed(call *c, MPI_Request handle, const MPI_Status *status);

// The program saw that the request is complete, but has not released it.
void request_observed(MPI_Request handle, const MPI_Status *status);

// Frees the request, or takes it over while its outcome is still needed for the matching.
int request_free(MPI_Request *handle);

// Records the outcome of the requests taken over, and frees them. Called before PMPI_Finalize.
void requests_settle(void);
