#include "aspects.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../factor_format.h"
#include "../run_places.h"
#include "call_notes.h"
#include "streams.h"

static const char *const NAMES[] = {
#define ASPECT(name) #name,
#include "aspects.def"
#undef ASPECT
};

enum { MOST_KNOWN = 16 };

static struct {
  bool is_on;
  uint64_t first;
} selections[ASPECT_COUNT];

static struct {
  aspect which;
  known_call call;
} known[MOST_KNOWN];
static int known_count;

static THREAD_LOCAL uint64_t counts[ASPECT_COUNT];

// A line is an aspect and its first varied call. It may go on with a call that is known.
static void read_line(char *line) {
  char name[32];
  unsigned long long first, hash;
  int depth, length = 0;
  int fields = sscanf(line, "%31s %llu %d %llx %n", name, &first, &depth, &hash, &length);
  for (aspect which = 0; fields >= 2 && which < ASPECT_COUNT; which++) {
    if (strcmp(name, NAMES[which])) continue;
    selections[which].is_on = true;
    selections[which].first = first;
    if (fields < 4 || known_count == MOST_KNOWN) continue;
    known[known_count].which = which;
    known[known_count++].call = (known_call){depth, hash, line + length};
  }
}

void aspects_start(void) {
  static char text[16384];
  char path[PATH_MAX];
  if (!places.is_follow_up || !join(path, places.attempt, "/" HELD_FOLDER "/" ASPECTS_FILE, NULL)) {
    return;
  }
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  call_notes_start();
  bool has_text = read(file, text, sizeof text - 1) > 0;
  close(file);
  for (char *rest = text; has_text && rest;) read_line(strsep(&rest, "\n"));
}

bool is_varied(aspect which) {
  return selections[which].is_on;
}

bool varies_call(aspect which) {
  return is_varied(which) && varies_call_numbered(which, counts[which]++);
}

bool varies_call_numbered(aspect which, uint64_t number) {
  if (!is_varied(which)) return false;
  // A search has to know about how many there are, also of a run that crashes.
  bool is_search = selections[which].first > 0;
  if (!is_search && !(number & (number - 1))) note_call_count(NAMES[which], number);
  if (number < selections[which].first) return false;
  for (int i = 0; i < known_count; i++) {
    if (known[i].which == which && is_at(&known[i].call)) return false;
  }
  if (number == selections[which].first) note_call_path(NAMES[which]);
  return true;
}

void forget_calls(void) {
  memset(counts, 0, sizeof counts);
}
