// Part of the factor `random`: gives a process the id that it had in the run that is repeated.
//
// The kernel knows nothing of a held id, so each is entered in the attempt's folder beside the real
// one, and the calls that take ids turn it back. An id is held only if no process has it now, so
// that a call which is missed reaches nobody. And only a rank, the run's first process and what a
// shell runs in the foreground get one: the parent of any other process has its real id from fork,
// and may compare the two.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

// Turns a held id in an absolute path under /proc into the real one, and tells whether it did.
bool undo_held_process_id(char path[PATH_MAX]);

// For an id that the program hands to the kernel.
pid_t real_process_id(pid_t id, const void *caller);

// For one that the kernel shows in /proc, where ps looks for a process. Inside the recorder.
pid_t shown_process_id(pid_t real);

// At the start of each program. The first process stays that when it becomes another program.
void note_first_process_id(void);

// In the child of a fork.
void forget_process_id(void);
