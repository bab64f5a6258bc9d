// What happens before a call of the program's uses a path.
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "../note_format.h"

// What the call does with the path. The flags can be combined.
enum {
  LOOKS = 0,
  READS = 1 << 0,
  // It may change the content, but does not discard it.
  WRITES = 1 << 1,
  // It creates the file or empties it.
  REPLACES = 1 << 2,
  REMOVES = 1 << 3,
  TOUCHES = 1 << 4,
  LISTS = 1 << 5,
  // It does the same to all that is under a folder.
  DESCENDS = 1 << 6,
  // It means a link itself, not the link's target.
  KEEPS_LINK = 1 << 7,
};

int use_of_flags(int open_flags);
int use_of_mode(const char *fopen_mode);
int use_of_at_flags(int at_flags);

// Provides and notes a path, which starts at the descriptor if it is relative. Returns the path for
// the call to use: the given one, or moved.
const char *prepare_at(int folder, const char *path, int use, char moved[PATH_MAX]);
const char *prepare(const char *path, int use, char moved[PATH_MAX]);

// The same for a caller that has entered the recorder.
const char *prepare_inside(int folder, const char *path, int use, char moved[PATH_MAX]);

// An empty path means the folder itself.
bool make_absolute(int folder, const char *path, char absolute[PATH_MAX]);

// Notes a file that the kernel or the loader has read, at the path as it is.
void note_loaded_file(note_kind kind, const char *path);

// Whether this process's name is one of the words, with or without a version after it.
bool is_called(const char *const *names);
bool is_shell(void);
