#include "listing.h"

#include <dirent.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "../run_places.h"
#include "aspects.h"
#include "process_ids.h"
#include "streams.h"

enum { END = 0, NO_HASH = -1 };

// An entry that came before its turn.
typedef struct early_entry {
  struct early_entry *next;
  void *listing;
  int64_t hash;
  struct dirent64 entry;
} early_entry;

// One thread may go on with another's listing.
static early_entry *early_entries;
static bool is_locked;

// The one that was given last has to last until the next call.
static THREAD_LOCAL early_entry *given;

static void lock(void) {
  while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) sched_yield();
}

static void unlock(void) {
  __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static int64_t hash_of_entry(const struct dirent64 *entry) {
  return entry ? (int64_t)(hash_of(entry->d_name, 0) >> 36) + 1 : END;
}

// For END, any of the listing's.
static struct dirent64 *take_early(void *listing, int64_t hash) {
  if (!__atomic_load_n(&early_entries, __ATOMIC_RELAXED)) return NULL;
  lock();
  early_entry **link = &early_entries;
  while (*link && ((*link)->listing != listing || (hash != END && (*link)->hash != hash))) {
    link = &(*link)->next;
  }
  early_entry *found = *link;
  if (found) *link = found->next;
  unlock();
  if (!found) return NULL;
  free(given);
  given = found;
  return &given->entry;
}

static bool keep_early(void *listing, const struct dirent64 *entry) {
  early_entry *early = malloc(sizeof *early);
  if (!early) return false;
  *early = (early_entry){NULL, listing, hash_of_entry(entry), {0}};
  memcpy(&early->entry, entry, offsetof(struct dirent64, d_name) + strlen(entry->d_name) + 1);
  lock();
  early->next = early_entries;
  early_entries = early;
  unlock();
  return true;
}

// Whatever is held, each entry comes once.
static struct dirent64 *entry_in_turn(void *listing, void *(*read_next)(void *)) {
  int64_t wanted = END;
  next_held_number(LISTED_NAMES, &wanted);
  // No entry has this hash, so all that are left come early, and the last of them is given.
  if (varies_call(REVERSED_LISTING)) wanted = NO_HASH;
  struct dirent64 *entry = wanted == NO_HASH ? NULL : take_early(listing, wanted);
  if (entry) return entry;
  while ((entry = read_next(listing))) {
    if (wanted == END || hash_of_entry(entry) == wanted || !keep_early(listing, entry)) {
      return entry;
    }
  }
  return take_early(listing, END);
}

static struct dirent64 *with_shown_process_id(void *listing, struct dirent64 *entry) {
  static THREAD_LOCAL struct dirent64 renamed;
  struct stat folder, processes;
  pid_t real = entry && places.is_follow_up ? atoi(entry->d_name) : 0;
  if (real <= 0 || entry->d_type != DT_DIR || shown_process_id(real) == real ||
      fstat(dirfd(listing), &folder) || stat("/proc", &processes) ||
      !is_same_file(&folder, &processes)) {
    return entry;
  }
  memcpy(&renamed, entry, offsetof(struct dirent64, d_name));
  snprintf(renamed.d_name, sizeof renamed.d_name, "%d", shown_process_id(real));
  return &renamed;
}

void *take_entry(void *listing, void *(*read_next)(void *), const void *caller) {
  // Only where a long has 64 bits do both functions give the same structure.
  if (sizeof(long) != 8 || !factors_enter(caller)) return read_next(listing);
  errno = 0;
  struct dirent64 *entry = entry_in_turn(listing, read_next);
  int error = entry ? 0 : errno;
  record_number(LISTED_NAMES, hash_of_entry(entry));
  entry = with_shown_process_id(listing, entry);
  recorder_leave();
  if (error) errno = error;
  return entry;
}

static void drop_early_entries(void *listing) {
  while (take_early(listing, END)) {
  }
}

EXPORTED int closedir(DIR *listing) {
  drop_early_entries(listing);
  return REAL(closedir)(listing);
}

EXPORTED void rewinddir(DIR *listing) {
  drop_early_entries(listing);
  REAL(rewinddir)(listing);
}
