#include "process_ids.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../library/access.h"
#include "../library/notes.h"
#include "../library/printed.h"
#include "../library/wrapper.h"
#include "../run_places.h"
#include "aspects.h"
#include "callers.h"
#include "process_files.h"
#include "streams.h"

static pid_t decided_for, given_id;
static bool is_forked;

void forget_process_id(void) {
  decided_for = 0;
  is_forked = true;
}

// Ranks on other nodes may have the same ids, so the entries are each printer's own.
static bool name_entry(char path[PATH_MAX], const char *kind, pid_t id) {
  char printer[16] = "";
  sscanf(places.printer, "%15s", printer);
  return name_mark(path, kind, hash_of(printer, (uint64_t)id));
}

static void enter(const char *kind, pid_t id, pid_t counterpart) {
  char path[PATH_MAX], text[16];
  snprintf(text, sizeof text, "%d", counterpart);
  if (name_entry(path, kind, id) && symlink(text, path) && errno != EEXIST) note_failure();
}

static pid_t look_up(const char *kind, pid_t id) {
  char path[PATH_MAX], text[PATH_MAX];
  bool is_entered =
      places.is_follow_up && id > 0 && name_entry(path, kind, id) && read_link(path, text);
  return is_entered ? atoi(text) : id;
}

void note_first_process_id(void) {
  if (places.is_follow_up && places.is_script && is_first_process()) {
    enter("first-id", (pid_t)syscall(SYS_getpid), 0);
  }
}

// A shell tells its script only the ids of background commands, and those ignore interrupts.
static bool is_in_foreground_of_shell(void) {
  char link[64], parent[PATH_MAX];
  struct sigaction interrupt;
  snprintf(link, sizeof link, "/proc/%d/exe", (int)syscall(SYS_getppid));
  return read_link(link, parent) && names_shell(last_name(parent)) &&
         !sigaction(SIGINT, NULL, &interrupt) && interrupt.sa_handler != SIG_IGN;
}

static bool may_hold_id(pid_t real) {
  if (is_first_process() || has_loaded_mpi()) return true;
  return places.is_script && (!look_up("first-id", real) || is_in_foreground_of_shell());
}

static pid_t choose_id(pid_t real) {
  // A process keeps its id when it becomes another program.
  pid_t earlier = look_up("held-id", real), held = held_process_id();
  if (earlier != real || is_forked || !held) return earlier;
  bool is_free = syscall(SYS_kill, held, 0) && errno == ESRCH;
  if (!is_free || !may_hold_id(real)) return real;
  enter("real-id", held, real);
  enter("held-id", real, held);
  return held;
}

static pid_t own_id(const void *caller) {
  pid_t real = (pid_t)syscall(SYS_getpid);
  if (!factors_enter(caller)) return real;
  if (!decided_for) {
    record_process_id(given_id = choose_id(real));
    decided_for = real;
  }
  // Its real id is as good as another run's, and needs no turning back.
  bool is_other = varies_call(OTHER_RANDOM);
  recorder_leave();
  // A child of vfork shares this memory.
  return decided_for == real && !is_other ? given_id : real;
}

EXPORTED pid_t getpid(void) {
  return own_id(CALLER);
}

static pid_t turned(const char *kind, pid_t id, const void *caller) {
  if (!places.is_follow_up || !factors_enter(caller)) return id;
  id = look_up(kind, id);
  recorder_leave();
  return id;
}

EXPORTED pid_t getppid(void) {
  return turned("held-id", (pid_t)syscall(SYS_getppid), CALLER);
}

pid_t real_process_id(pid_t id, const void *caller) {
  return turned("real-id", id, caller);
}

pid_t shown_process_id(pid_t real) {
  return look_up("held-id", real);
}

// The first thread has its process's id.
EXPORTED pid_t gettid(void) {
  pid_t real = (pid_t)syscall(SYS_gettid);
  return real == syscall(SYS_getpid) ? own_id(CALLER) : real;
}

#define REAL_ID real_process_id(id, CALLER)
#define WRAP_WITH_ID(type, name, parameters, arguments) \
  EXPORTED type name parameters {                       \
    return REAL(name) arguments;                        \
  }
WRAP_WITH_ID(int, kill, (pid_t id, int signal), (REAL_ID, signal))
WRAP_WITH_ID(int, sigqueue, (pid_t id, int signal, const union sigval value),
             (REAL_ID, signal, value))
WRAP_WITH_ID(pid_t, getpgid, (pid_t id), (REAL_ID))
WRAP_WITH_ID(int, tgkill, (pid_t id, pid_t thread, int signal),
             (REAL_ID, real_process_id(thread, CALLER), signal))
WRAP_WITH_ID(pid_t, getsid, (pid_t id), (REAL_ID))
WRAP_WITH_ID(int, setpgid, (pid_t id, pid_t group), (REAL_ID, real_process_id(group, CALLER)))
WRAP_WITH_ID(int, clock_getcpuclockid, (pid_t id, clockid_t *clock), (REAL_ID, clock))

EXPORTED int sched_getaffinity(pid_t id, size_t size, cpu_set_t *processors) {
  return NEWEST(sched_getaffinity)(REAL_ID, size, processors);
}

EXPORTED int sched_setaffinity(pid_t id, size_t size, const cpu_set_t *processors) {
  return NEWEST(sched_setaffinity)(REAL_ID, size, processors);
}

bool undo_held_process_id(char path[PATH_MAX]) {
  char *rest, undone[PATH_MAX];
  if (!places.is_follow_up || strncmp(path, "/proc/", strlen("/proc/"))) return false;
  pid_t held = (pid_t)strtol(path + strlen("/proc/"), &rest, 10), real = look_up("real-id", held);
  if (real == held || snprintf(undone, PATH_MAX, "/proc/%d%s", real, rest) >= PATH_MAX) {
    return false;
  }
  strcpy(path, undone);
  return true;
}
