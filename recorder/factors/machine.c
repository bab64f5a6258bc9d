#include "machine.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "../run_places.h"
#include "clock.h"
#include "process_ids.h"
#include "streams.h"

enum { MOST_DIGITS = 17 };

struct figure_file {
  const char *path;
  channel used;
  // Which lines have figures, and a bit for each of their words that is one.
  const char *lines;
  uint64_t words;
};

#define WORDS(first, last) ((2ull << (last)) - (1ull << (first)))
#define ALL_WORDS (~0ull)

static const figure_file FILES[] = {
    {"/proc/meminfo", MACHINE_CAPACITY, "@(Mem|Swap|Buffers|Cached|*ctive|S@(lab|Rec|Unr|hmem))*",
     ALL_WORDS},
    {"/sys/devices/system/node/*/meminfo", MACHINE_CAPACITY, "* kB", WORDS(3, 3)},
    {"/proc/cpuinfo", MACHINE_CAPACITY, "cpu MHz*", ALL_WORDS},
    {"/sys/devices/system/cpu/*_cur_freq", MACHINE_CAPACITY, "*", ALL_WORDS},
    {"/proc/@(loadavg|uptime)", MACHINE_LOAD, "*", WORDS(0, 2)},
    {"/proc/stat", MACHINE_LOAD, "@(cpu|ctxt)*", ALL_WORDS},
    {"/sys/*/energy_uj", MACHINE_LOAD, "*", ALL_WORDS},
    {"/proc/*/status", PROCESS_FIGURES, "@(* kB|*ctxt_switches*)", ALL_WORDS},
    {"/proc/*/smaps_rollup", PROCESS_FIGURES, "* kB", ALL_WORDS},
    {"/proc/*/@(statm|io)", PROCESS_FIGURES, "*", ALL_WORDS},
    // Faults and ticks, then the two sizes. The words count from after the id.
    {"/proc/*/stat", PROCESS_FIGURES, "*", WORDS(8, 15) | WORDS(21, 22)},
};

const figure_file *find_figure_file(const char *path) {
  for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
    if (!fnmatch(FILES[i].path, path, FNM_EXTMATCH)) return &FILES[i];
  }
  return NULL;
}

// A figure is recorded as its digits without the point.
static void put_figure(FILE *out, channel used, const char *word, size_t length, int spaces) {
  const char *point = memchr(word, '.', length);
  int decimals = point ? (int)(word + length - point - 1) : 0;
  long long real = 0;
  for (size_t i = 0; i < length; i++) real = word[i] == '.' ? real : 10 * real + word[i] - '0';
  char digits[2 * MOST_DIGITS];
  int count =
      snprintf(digits, sizeof digits, "%0*lld", decimals + 1, (long long)take_number(used, real));
  // Figures that are lined up on the right stay so.
  if (spaces > 1) spaces += (int)length - count - !!point;
  fprintf(out, "%*s%.*s%s%s", spaces < 0 ? 1 : spaces, "", count - decimals, digits,
          point ? "." : "", digits + count - decimals);
}

// Returns the rest of the line.
static const char *put_process_id(FILE *out, const figure_file *file, const char *line) {
  size_t start = strcspn(line, "0123456789");
  char *rest;
  bool is_stat = ends_with(file->path, "*/stat");
  if (is_stat ? start > 0 : fnmatch("@(Pid|Tgid|PPid):*", line, FNM_EXTMATCH)) return line;
  pid_t real = (pid_t)strtol(line + start, &rest, 10);
  fprintf(out, "%.*s%d", (int)start, line, shown_process_id(real));
  return rest;
}

static void put_line(FILE *out, const figure_file *file, const char *line) {
  line = put_process_id(out, file, line);
  uint64_t words = fnmatch(file->lines, line, FNM_EXTMATCH) ? 0 : file->words;
  for (const char *at = line; *at; words >>= 1) {
    for (; *at == '\t'; at++) fputc(*at, out);
    int spaces = (int)strspn(at, " ");
    const char *word = at + spaces, *name_end = *word == '(' ? strrchr(word, ')') : NULL;
    // A program's name may have spaces.
    size_t length = name_end ? (size_t)(name_end + 1 - word) : strcspn(word, " \t");
    if (words & 1 && isdigit(*word) && strspn(word, "0123456789.") == length &&
        length <= MOST_DIGITS) {
      put_figure(out, file->used, word, length, spaces);
    } else {
      fwrite(at, 1, spaces + length, out);
    }
    at = word + length;
  }
}

char *take_figures(const figure_file *file, const char *text, size_t *size) {
  char *given = NULL;
  FILE *out = open_memstream(&given, size);
  for (size_t length; out && *text; text += length) {
    char *line = strndup(text, length = strcspn(text, "\n"));
    if (line) put_line(out, file, line);
    free(line);
    if (text[length]) fputc(text[length++], out);
  }
  if (out) REAL(fclose)(out);
  return given;
}

static void take_use(struct rusage *use, const void *caller) {
  if (!use || !factors_enter(caller)) return;
  take_microseconds(USER_TIME_US, &use->ru_utime);
  take_microseconds(SYSTEM_TIME_US, &use->ru_stime);
  long *figures[] = {&use->ru_maxrss,  &use->ru_minflt, &use->ru_majflt, &use->ru_inblock,
                     &use->ru_oublock, &use->ru_nvcsw,  &use->ru_nivcsw};
  for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
    *figures[i] = take_number(RESOURCE_USE, *figures[i]);
  }
  recorder_leave();
}

EXPORTED int getrusage(__rusage_who_t who, struct rusage *use) {
  int result = REAL(getrusage)(who, use);
  if (!result) take_use(use, CALLER);
  return result;
}

#define WRAP_WAIT(name, parameters, arguments) \
  EXPORTED pid_t name parameters {             \
    pid_t ended = REAL(name) arguments;        \
    if (ended > 0) take_use(use, CALLER);      \
    return ended;                              \
  }
WRAP_WAIT(wait3, (int *status, int options, struct rusage *use), (status, options, use))
WRAP_WAIT(wait4, (pid_t child, int *status, int options, struct rusage *use),
          (child, status, options, use))

EXPORTED int sysinfo(struct sysinfo *machine) {
  int result = REAL(sysinfo)(machine);
  if (result || !factors_enter(CALLER)) return result;
  __typeof__(machine->totalram) *sizes[] = {&machine->totalram,  &machine->freeram,
                                            &machine->sharedram, &machine->bufferram,
                                            &machine->totalswap, &machine->freeswap};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    *sizes[i] = take_number(MACHINE_CAPACITY, *sizes[i]);
  }
  for (int i = 0; i < 3; i++) machine->loads[i] = take_number(MACHINE_LOAD, machine->loads[i]);
  machine->uptime = take_number(MACHINE_LOAD, machine->uptime);
  recorder_leave();
  return result;
}

// The kernel keeps a load in fixed point, with 16 bits after the point.
EXPORTED int getloadavg(double *loads, int wanted) {
  int count = REAL(getloadavg)(loads, wanted);
  if (!factors_enter(CALLER)) return count;
  for (int i = 0; i < count; i++) {
    loads[i] = (double)take_number(MACHINE_LOAD, (int64_t)(loads[i] * 65536)) / 65536;
  }
  recorder_leave();
  return count;
}

// Allocators call this before any function can be looked up.
long __sysconf(int name);

EXPORTED long sysconf(int name) {
  long value = __sysconf(name);
  if ((name == _SC_AVPHYS_PAGES || name == _SC_PHYS_PAGES) && factors_enter(CALLER)) {
    value = take_number(MACHINE_CAPACITY, value);
    recorder_leave();
  }
  return value;
}
