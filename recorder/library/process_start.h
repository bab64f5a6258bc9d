// What the recorder does when a process starts.
#pragma once

#include <limits.h>
#include <stdbool.h>

// This library, as LD_PRELOAD named it.
const char *recorder_path(void);

// Takes the next folder from a list such as PATH, which may be NULL. An empty one is ".".
bool next_folder(const char **rest, char folder[PATH_MAX]);
