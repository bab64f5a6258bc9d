// Seals an attempt that has ended: adds what it read to its cell's record, indexes its results, and
// tidies its folder.
//
// usage: reprise-seal PLACES CELL_FOLDER STARTED_US SMALL_FILES LARGE_FILES COPIES
//        [CHANGED_VARIABLE...]
//
// COPIES is none, small or all, for the files that the run wrote elsewhere.
//
// It exits with 0 if the run belongs to the cell. Otherwise it prints why not, and exits with one
// of the codes below, or with 1 after an error. With SOMETHING_CHANGED it prints only what has.
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "elsewhere.h"
#include "factors.h"
#include "index.h"
#include "inputs.h"
#include "printers.h"
#include "record.h"
#include "scripts.h"
#include "shared.h"
#include "tidy.h"
#include "usage.h"

enum { TRY_AGAIN = 3, STOP_CELL = 4, SOMETHING_CHANGED = 5 };

// The kernel stamps files by a clock that can be one tick behind.
static const int64_t CLOCK_TICK_NS = 10000000;

static int refuse(int code, const char *reason) {
  puts(reason);
  return code;
}

// A name that ends in an underscore is the start of others, as in `env | grep ^SIM_`.
static bool is_in_use(const char *name) {
  FOR_EACH(table_entry, used, usage.variables) {
    bool is_start = ends_with(used->name, "_") && !strncmp(name, used->name, strlen(used->name));
    if (is_start || !strcmp(used->name, name) || !strcmp(used->name, ALL_VARIABLES)) return true;
  }
  return false;
}

// The record learns of the variable, so that the next plan sees why the cell has stopped.
static const char *changed_variable_in_use(char **changed) {
  FOR_EACH(table_entry, variable, usage.variables) state_fact(FACT_VARIABLE, variable->name, "");
  while (*changed && !is_in_use(*changed)) changed++;
  return *changed;
}

// A write that has found no room has filled the disk first. Tidying would free some, so this comes
// before that. Only writing shows a quota, and a network file system tells only on closing.
static bool has_room(void) {
  static const char BLOCK[1 << 16];
  char *probe = formatted("%s/" SCRATCH_PREFIX "room", places.attempt);
  int file = open(probe, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  return write(file, BLOCK, sizeof BLOCK) == sizeof BLOCK && !close(file) && !unlink(probe);
}

static int refuse_for_shared_copy(const char *source) {
  return refuse(TRY_AGAIN, formatted("the copy of %s that runs share was written to, so each now "
                                     "gets its own.",
                                     last_name(source)));
}

static const char *too_large_folder(void) {
  FOR_EACH(path_use, use, usage.paths) {
    if (has_note(use, NOTE_TOO_LARGE)) return original_of(use->path.name);
  }
  return NULL;
}

static void index_results(const char *copies) {
  index_printers();
  index_files_elsewhere(!strcmp(copies, "all")     ? COPY_ALL
                        : !strcmp(copies, "small") ? COPY_SMALL
                                                   : COPY_NONE);
  index_finish();
}

int main(int count, char **arguments) {
  if (count < 7 || !places_read(arguments[1])) errx(EXIT_FAILURE, "only the runner calls this");
  usage.began_ns = strtoll(arguments[3], NULL, 10) * 1000 - CLOCK_TICK_NS;
  if (!usage_read() || !has_room()) {
    errx(EXIT_FAILURE, "the run's files could not all be provided, written or recorded");
  }
  const char *damaged = check_shared_copies();
  if (damaged) return refuse_for_shared_copy(damaged);
  if (was_delayed_by_copying()) {
    return refuse(TRY_AGAIN, "it had to wait while large files were copied for all runs to share.");
  }
  if (too_large_folder()) {
    return refuse(STOP_CELL,
                  formatted("a run listed %s, which has more than the limit of %d entries. Name "
                            "it under 'links', or its files under 'inputs'.",
                            too_large_folder(), MOST_PROVIDED_ENTRIES));
  }
  record_open(arguments[2]);
  scan_scripts();
  const char *variable = changed_variable_in_use(arguments + 7);
  if (!variable) state_inputs();
  index_results(arguments[6]);
  join_factors();
  damaged = tidy_attempt(arguments[4], arguments[5]);
  if (damaged) return refuse_for_shared_copy(damaged);

  const fact *obstacle;
  agreement found = record_extend(&obstacle);
  if (found == UNSURE) {
    return refuse(TRY_AGAIN, formatted("%s keeps changing while runs read it.", obstacle->subject));
  }
  if (variable)
    return refuse(SOMETHING_CHANGED, formatted("the environment variable %s", variable));
  if (found == CONTRADICTS) return refuse(SOMETHING_CHANGED, obstacle->subject);
  return EXIT_SUCCESS;
}
