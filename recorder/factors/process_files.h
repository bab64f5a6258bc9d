// This process's two files: the record that it writes, and the held values that it reads. Both are
// opened when first needed, since most processes of a script take nothing.
#pragma once

#include <sys/types.h>

#include "../factor_format.h"

typedef struct {
  const uint8_t *next, *end;
} held_bytes;

// Gives the process its name, unless it has one.
void name_process(void);
void become_child(unsigned number);

// Empty if nothing is held for it.
held_bytes find_held_stream(uint64_t key, channel used);
// The same for the values that varied calls get.
held_bytes find_other_stream(uint64_t key, channel used);
uint64_t read_held_number(held_bytes *held);

// Has at least that much room. NULL if the record cannot grow, which is then marked as cut.
chunk *add_chunk(size_t room);

// The id that this process had in the run that is repeated, or 0.
pid_t held_process_id(void);
void flag_process(unsigned flag);
void record_threads(unsigned count);
void note_more_than_start(void);
void record_process_id(pid_t id);
