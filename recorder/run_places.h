// Where a run works, as the runner tells the recorder and the sealer.
//
// A run's current folder is the campaign's folder within a *mirror* of the whole file system that
// belongs to this run alone. So relative paths, also those with "..", lead to the run's own files.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

// Its value is the flags, results, attempt, folder, alias and packed, each ended by the unit
// separator.
#define PLACES_VARIABLE "REPRISE_PLACES"

// Starts the target of each link that stands in the mirror in place of a copy.
#define STAND_IN_PREFIX "/./"

typedef struct {
  // Flag f: the mirror starts with all of the folder, and absolute paths lead into it too.
  bool is_frozen;
  // Flag s: this is the user's script, whose launchers have to start the ranks Reprise's way.
  bool is_script;
  char results[PATH_MAX], attempt[PATH_MAX], mirror[PATH_MAX];
  // The campaign's folder, and what the user's shell calls it. Both are empty for "/".
  char folder[PATH_MAX], alias[PATH_MAX];
  // When an archive is reproduced, this holds its files under their absolute paths. Else empty.
  char packed[PATH_MAX];
} run_places;

extern run_places places;

bool places_read(const char *value);

// Whether a path is the folder or lies under it.
bool is_under(const char *path, const char *folder);

// The path that one in the mirror stands for.
const char *original_of(const char *mirrored);

// Joins the parts, which end with NULL. Fails if they are longer than PATH_MAX.
bool join(char *path, ...) __attribute__((sentinel));

const char *last_name(const char *path);
bool ends_with(const char *text, const char *end);
bool is_stand_in(const char *path);
bool is_results_directory(const char *path);
int64_t modified_ns(const struct stat *file);

// Whether a file is an unchanged copy of an original. Some file systems round the time down.
bool is_copy(int64_t size, int64_t time_ns, int64_t original_size, int64_t original_ns);

// The name of this process's file of notes.
void name_notes(char name[NAME_MAX]);

// Whether a path belongs to the operating system's own installation.
bool is_installed(const char *path);
