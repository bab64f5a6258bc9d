// Gives each of the program's threads a key that it has in every run.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// 0 for a thread that MPI or the C library has started for itself.
uint64_t own_thread_key(void);

// In the child of a fork.
void become_only_thread(bool is_programs);
