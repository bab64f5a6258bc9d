// Keeps a copy of what each rank, and the user's script, prints.
//
// A launcher mixes its ranks' output, tears their lines and adds its own. A process between a rank
// and its launcher would change what the rank writes to, and lose the last words of one that is
// killed. So each process copies its own writes, as it makes them. It knows the two streams by
// their inodes, which it inherits from the printer's first process, whatever their descriptors are.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

// At the start of a process, inside the recorder.
void printed_start(void);

// Whether this is the process that the runner or the launcher has started, as its first program.
bool is_first_process(void);

// After a call has written the first `size` bytes of the parts.
void copy_if_printed(int descriptor, const struct iovec *parts, ssize_t size);

// Before a descriptor is written to in a way that cannot be copied. Inside the recorder.
void note_unseen_printing(int descriptor);

bool is_printed_to(int descriptor);

// With a call that may change what is behind any descriptor, or behind this one.
void forget_descriptors(void);
void forget_descriptor(int descriptor);

// In the child of a fork, which has memory of its own.
void printed_after_fork(void);
