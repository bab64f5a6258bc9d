// Notes the calls that a follow-up run varies. docs/formats.md describes the lines. All of this
// runs inside the recorder, and maybe inside malloc, so it allocates nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A place in the program that is the same in every run.
typedef struct {
  // How many of the innermost frames count, and the hash of their addresses within their pages.
  int depth;
  uint64_t hash;
  // A part of Python's traceback; empty for compiled code.
  const char *python_line;
} known_call;

// The others must not wait for the loader's lock, since a constructor may be waiting for them.
void call_notes_start(void);

// Whether the program has called the recorder from there.
bool is_at(const known_call *call);

void note_call_path(const char *aspect);

// This thread has made a call with this number.
void note_call_count(const char *aspect, uint64_t number);
