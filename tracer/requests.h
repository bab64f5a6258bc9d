// Remembers which message each request handle stands for.
//
// MPI libraries give one shared handle to all sends that complete at once. That is harmless here:
// a send is recorded where it is posted, and its entry matters only if a cancel succeeds, which
// cannot happen to a send that is already complete.
#pragma once

#include "messages.h"

void request_posted(MPI_Request handle, message m);
void request_prepared(MPI_Request handle, message m);
void request_cancelling(MPI_Request handle);

// Copies the requests' entries before a call that may release their handles to other threads.
// Gives a program that ignores its `statuses` some, unless that is NULL.
void requests_await(call *c, int count, const MPI_Request *handles, MPI_Status **statuses);

// For a test of all `count` awaited requests. Returns whether there is something to complete.
bool requests_tested(call *c, int count, bool done);

// For a test of any of them. Returns `done`.
bool any_request_tested(call *c, bool done);

// `indices` point into the awaited requests; NULL means the first `count`.
void requests_completed(call *c, int count, const int *indices, const MPI_Status *statuses);

// Open MPI may swap a persistent send's handle when it starts, so entries are taken out before
// and put back after. Returns whether one is a send.
bool requests_take(call *c, int count, const MPI_Request *handles);
void requests_started(call *c, int count, const MPI_Request *handles);

// The program saw that the request is complete, but has not released it.
void request_observed(call *c, MPI_Request handle, const MPI_Status *status);

// Takes over a request that the program frees while the matching still needs its outcome. If it
// does, leave_to_tracer is to be called in place of MPI.
bool request_adopt(call *c, const MPI_Request *handle);
int leave_to_tracer(MPI_Request *handle);

// Records the outcome of the requests taken over, and frees them.
void requests_settle(call *finalize);
