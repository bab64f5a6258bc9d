// Fills the run's mirror with the user's files as they are looked for, and keeps writes from
// reaching the originals. The processes of a run do this side by side, on any number of nodes.
#pragma once

#include <stdbool.h>

typedef struct {
  bool follows_last_link, provides_last_name;
  // Set if the call has to take the resolved path in place of its own.
  bool is_moved;
} resolution;

// Resolves an absolute path in place, and provides each name on the way. Returns whether it ends in
// the mirror.
bool mirror_resolve(char *path, resolution *how);

// The original of a folder in the mirror, or NULL if it has none or all of it is there already.
const char *mirror_source_of(const char *folder);

typedef enum { EVERYTHING, MODULES, LIBRARIES } entry_kind;

// Provides a folder's entries: all, those that Python could import, or shared libraries.
void mirror_fill(const char *folder, entry_kind wanted);

// Replaces a link that stands in for a large file with a copy, or else with an empty file. Fails
// if that cannot be made.
bool mirror_own(const char *path, bool with_content);

// Keeps a path that the run removes from being provided again.
void mirror_forget(const char *path);

// Calls visit with the path of each entry of a folder.
void for_each_entry(const char *folder, void (*visit)(const char *path, void *state), void *state);

bool is_elf_file(const char *path);
