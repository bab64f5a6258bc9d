// Seals an attempt that has ended: adds what it read to its cell's record, and tidies its folder.
//
// usage: reprise-seal PLACES CELL_FOLDER STARTED_US INPUTS HAS_UNRECORDED_RUNS
// [CHANGED_VARIABLE...]
//
// It exits with 0 if the run belongs to the cell. Otherwise it prints why not, and exits with one
// of the codes below, or with 1 after an error.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inputs.h"
#include "record.h"
#include "scripts.h"
#include "tidy.h"
#include "usage.h"

enum { TRY_AGAIN = 3, STOP_CELL = 4 };

// The kernel stamps files by a clock that can be one tick behind.
static const int64_t CLOCK_TICK_NS = 10000000;

static int refuse(int code, const char *reason) {
  puts(reason);
  return code;
}

// The record learns of the variable, so that the next plan sees why the cell has stopped.
static const char *changed_variable_in_use(char **changed) {
  FOR_EACH(table_entry, variable, usage.variables) state_fact(FACT_VARIABLE, variable->name, "");
  while (*changed && !table_find(&usage.variables, *changed)) changed++;
  return *changed;
}

static const char *too_large_folder(void) {
  FOR_EACH(path_use, use, usage.paths) {
    if (has_note(use, NOTE_TOO_LARGE)) return original_of(use->path.name);
  }
  return NULL;
}

int main(int count, char **arguments) {
  if (count < 6 || !places_read(arguments[1])) errx(EXIT_FAILURE, "only the runner calls this");
  usage.began_ns = strtoll(arguments[3], NULL, 10) * 1000 - CLOCK_TICK_NS;
  if (!usage_read()) errx(EXIT_FAILURE, "the run's files could not be provided or recorded");
  if (too_large_folder()) {
    return refuse(STOP_CELL,
                  formatted("a run listed %s, which has more than the limit of %d entries. Name "
                            "it under 'links', or its files under 'inputs'.",
                            too_large_folder(), MOST_PROVIDED_ENTRIES));
  }
  record_open(arguments[2]);
  scan_scripts();
  const char *variable = changed_variable_in_use(arguments + 6);
  const char *first_given = variable ? NULL : state_inputs();
  const char *spoiled = tidy_attempt(arguments[4]);
  if (spoiled) {
    return refuse(STOP_CELL, formatted("a run has changed the copy of %s that all runs share. Name "
                                       "it under 'inputs', which gives each run its own.",
                                       spoiled));
  }

  const fact *obstacle;
  agreement found = record_extend(&obstacle);
  if (found == UNSURE) {
    return refuse(TRY_AGAIN, formatted("%s keeps changing while runs read it.", obstacle->subject));
  }
  if (found == CONTRADICTS || variable) {
    return refuse(
        STOP_CELL,
        formatted("%s%s has changed since the launch. 'reprise run' starts the cell afresh.",
                  variable ? "the environment variable " : "",
                  variable ? variable : obstacle->subject));
  }
  if (first_given && *arguments[5]) {
    return refuse(STOP_CELL,
                  formatted("a run read %s, which the runs of Reprise 0.1.0 did not get. "
                            "'reprise run' starts the cell afresh.",
                            first_given));
  }
  return EXIT_SUCCESS;
}
