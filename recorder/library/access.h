// What happens before a call of the program's uses a path.
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "../note_format.h"

// What the call does with the path. The flags can be combined.
enum {
  // It has to find the file itself, as chdir and realpath do.
  FINDS = 0,
  READS = 1 << 0,
  // It may change the content, but does not discard it.
  WRITES = 1 << 1,
  // It discards the content, or puts another file in its place.
  REPLACES = 1 << 2,
  REMOVES = 1 << 3,
  TOUCHES = 1 << 4,
  LISTS = 1 << 5,
  // It does the same to all that is under a folder.
  DESCENDS = 1 << 6,
  // It means a link itself, not the link's target.
  KEEPS_LINK = 1 << 7,
  // It makes the file if that is missing.
  CREATES = 1 << 8,
  // It fails if the name is taken.
  NEEDS_FREE_NAME = 1 << 9,
  // It fails for a folder that has entries.
  NEEDS_EMPTY_FOLDER = 1 << 10,
  // It only asks about the file, so the original may answer for a placeholder.
  INSPECTS = 1 << 11,
  // The answer has the file's size.
  MEASURES = 1 << 12,
  // The C library looks at a folder's entries itself, so none may be a placeholder.
  LISTS_UNSEEN = 1 << 13,
  // It may list the folder later, by the descriptor.
  OPENS_FOLDER = 1 << 14,
  // The C library chooses a free name.
  MAKES_UP_NAME = 1 << 15,

  CHANGES = WRITES | REPLACES | REMOVES | TOUCHES,
  ADDS = CREATES | NEEDS_FREE_NAME | KEEPS_LINK,
  STATS = INSPECTS | MEASURES,
};

int use_of_flags(int open_flags);
int use_of_mode(const char *fopen_mode);
int use_of_at_flags(int at_flags);

// Provides and notes a path, which starts at the descriptor if it is relative. Returns the path for
// the call to use: the given one, or one in `moved`. Afterwards `moved` has the absolute path, if
// the process is part of a run, and else is empty.
const char *prepare_at(int folder, const char *path, int use, char moved[PATH_MAX]);
const char *prepare(const char *path, int use, char moved[PATH_MAX]);

// The same for a caller that has entered the recorder.
const char *prepare_inside(int folder, const char *path, int use, char moved[PATH_MAX]);

// Notes a file that the kernel or the loader has read, at the path as it is.
void note_loaded_file(note_kind kind, const char *path);

// Whether this process's name is one of the words, with or without a version after it.
bool is_called(const char *const *names);
bool is_shell(void);
bool names_shell(const char *name);
