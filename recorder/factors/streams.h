// Records what a program takes from outside, and in a follow-up run gives it recorded values.
//
// Each thread has a *stream* for each channel. For a clock it has one for each library that reads
// it, since a planner such as FFTW's may do so more or less often without any bearing on the
// program's own timers. A wrapper makes the real call and passes the result
// through the stream, which puts the next *held* value in its place if there is one, and records
// what the program gets. How held values are varied is decided where they are written, in Java.
//
// A process is known again by its printer, its program and how often that was started before, or by
// its parent and how often that had forked. A thread is known by its creator in the same way.
// Records are mapped into memory, so they outlive a crash.
#pragma once

#include <stdbool.h>

#include "../factor_format.h"

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

// Succeeds if factors are recorded and the call is the program's own. All that follows needs that,
// and recorder_leave ends it.
bool factors_enter(const void *caller);

// Where the held values run out, a time goes on from the last of them.
int64_t take_number(channel used, int64_t real);
void take_bytes(channel used, void *bytes, size_t size);

// The two halves of take_number, for a wrapper that cannot give just any value.
bool next_held_number(channel used, int64_t *number);
void record_number(channel used, int64_t number);

// Around fork. The first returns the child's number, or 0 if the child is not the program's.
unsigned factors_before_fork(const void *caller);
void factors_in_child(unsigned number);
