// Wrappers of the calls that start programs. They provide the program, and keep the recorder in its
// environment.
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "../factors/process_files.h"
#include "../run_places.h"
#include "access.h"
#include "entries.h"
#include "notes.h"
#include "paths.h"
#include "printed.h"
#include "process_start.h"
#include "programs.h"
#include "wrapper.h"

// Which of the library's functions starts the program, and its arguments besides the usual ones.
typedef struct {
  bool searches_path;
  bool spawns;
  pid_t *child;
  const posix_spawn_file_actions_t *actions;
  const posix_spawnattr_t *attributes;
} start_kind;

// An argument may be a path, or have one after an equals sign.
static const char *path_in(const char *argument) {
  const char *equals = strchr(argument, '=');
  return equals && *argument != '/' ? equals + 1 : argument;
}

// Libraries call these to find their way about, and no user's result comes from one.
static bool administers_system(const char *program) {
  return is_under(program, "/sbin") || is_under(program, "/usr/sbin");
}

// Such a program does not ask for its files. The system's own, such as ldconfig, use only those
// that they are told.
static void prepare_for_static(const char *program, char *const *arguments) {
  char moved[PATH_MAX];
  note_loaded_file(NOTE_STATIC_PROGRAM, program);
  if (places.records_factors && !administers_system(program)) flag_process(STARTS_UNSEEN);
  note_unseen_printing(STDOUT_FILENO);
  note_unseen_printing(STDERR_FILENO);
  if (!is_installed(program) && join(moved, places.mirror, places.folder, NULL)) {
    fill_for_unseen_reader(moved);
  }
  for (; *arguments; arguments++) {
    const char *path = path_in(*arguments);
    if (*path && !access(prepare_inside(AT_FDCWD, path, FINDS, moved), F_OK)) {
      prepare_inside(AT_FDCWD, path, READS, moved);
    }
  }
}

// Nor would it take an absolute path into a frozen folder to the run's own file. Returns the room
// that the redirected arguments need, and writes them there if that is not NULL.
static size_t redirect_arguments(char **arguments, char *room) {
  char moved[PATH_MAX];
  size_t used = 0;
  for (; *arguments; arguments++) {
    const char *path = path_in(*arguments);
    if (*path != '/' || prepare_inside(AT_FDCWD, path, FINDS, moved) != moved) continue;
    size_t start = path - *arguments;
    if (room) {
      strcpy(mempcpy(room + used, *arguments, start), moved);
      *arguments = room + used;
    }
    used += start + strlen(moved) + 1;
  }
  return used;
}

// The search of PATH is repeated here, since the C library's own passes no wrapper.
static const char *find_program(const char *name, bool searches_path, char found[PATH_MAX]) {
  char folder[PATH_MAX], candidate[PATH_MAX];
  if (!searches_path || strchr(name, '/')) return prepare_inside(AT_FDCWD, name, FINDS, found);
  for (const char *rest = find_variable(environ, "PATH"); next_folder(&rest, folder);) {
    if (!join(candidate, folder, "/", name, NULL)) continue;
    const char *path = prepare_inside(AT_FDCWD, candidate, FINDS, found);
    struct stat file;
    if (!access(path, X_OK) && !stat(path, &file) && S_ISREG(file.st_mode)) {
      return path == found ? found : strcpy(found, path);
    }
  }
  return name;
}

static int start_as_given(const char *program, char *const *arguments, char *const *environment,
                          const start_kind *how) {
  if (!how->spawns) {
    return (how->searches_path ? REAL(execvpe) : REAL(execve))(program, arguments, environment);
  }
  return (how->searches_path ? NEWEST(posix_spawnp) : NEWEST(posix_spawn))(
      how->child, program, how->actions, how->attributes, arguments, environment);
}

static size_t count_words(char *const *words) {
  size_t count = 0;
  while (words && words[count]) count++;
  return count;
}

// Everything lies on the stack, which is all that a child of vfork may use.
static int start(const char *program, char *const *arguments, char *const *environment,
                 const start_kind *how) {
  // The runner empties this variable for the launcher, whose own reads are MPI's.
  const char *given_places = find_variable(environment, PLACES_VARIABLE);
  if (!*program || (given_places && !*given_places) || !recorder_enter()) {
    return start_as_given(program, arguments, environment, how);
  }
  char found[PATH_MAX], absolute[PATH_MAX];
  program = find_program(program, how->searches_path, found);
  give_loaders_files(find_variable(environment, "LD_LIBRARY_PATH"),
                     find_variable(environment, "LD_PRELOAD"));
  if (make_absolute(AT_FDCWD, program, absolute) && is_under(absolute, places.mirror)) {
    give_program(absolute);
  }
  bool is_unseen = arguments && *arguments && is_static(program);
  char *redirected[is_unseen ? count_words(arguments) + 1 : 1];
  *redirected = NULL;
  if (is_unseen) {
    prepare_for_static(program, arguments + 1);
    arguments = memcpy(redirected, arguments, sizeof redirected);
  }
  char room[redirect_arguments(redirected, NULL) + 1];
  redirect_arguments(redirected, room);
  recorder_leave();

  // A script may have cleared the environment, or set a preload of its own.
  const char *preload = find_variable(environment, "LD_PRELOAD");
  bool lacks_recorder = !preload || !strstr(preload, recorder_path());
  char preload_setting[sizeof "LD_PRELOAD=:" + PATH_MAX + (preload ? strlen(preload) : 0)];
  char *completed[count_words(environment) + 3], **next = completed;
  for (char *const *setting = environment; setting && *setting; setting++) {
    if (!lacks_recorder || *setting + strlen("LD_PRELOAD=") != preload) *next++ = *setting;
  }
  if (lacks_recorder) {
    char *end = stpcpy(stpcpy(preload_setting, "LD_PRELOAD="), recorder_path());
    if (preload) stpcpy(stpcpy(end, ":"), preload);
    *next++ = preload_setting;
  }
  if (!given_places) *next++ = (char *)places_setting();
  *next = NULL;
  return start_as_given(program, arguments, completed, how);
}

EXPORTED int execve(const char *program, char *const arguments[], char *const environment[]) {
  return start(program, arguments, environment, &(start_kind){0});
}

EXPORTED int execv(const char *program, char *const arguments[]) {
  return execve(program, arguments, environ);
}

EXPORTED int execvpe(const char *program, char *const arguments[], char *const environment[]) {
  return start(program, arguments, environment, &(start_kind){.searches_path = true});
}

EXPORTED int execvp(const char *program, char *const arguments[]) {
  return execvpe(program, arguments, environ);
}

#define WRAP_SPAWN(name, searches_path)                                                           \
  EXPORTED int name(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions, \
                    const posix_spawnattr_t *attributes, char *const arguments[],                 \
                    char *const environment[]) {                                                  \
    return start(program, arguments, environment,                                                 \
                 &(start_kind){searches_path, true, child, actions, attributes});                 \
  }
WRAP_SPAWN(posix_spawn, false)
WRAP_SPAWN(posix_spawnp, true)

static int start_listed(const char *program, const char *first, va_list rest, bool searches_path,
                        bool lists_environment) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  while (va_arg(counted, char *)) count++;
  va_end(counted);
  char *arguments[count + 1];
  arguments[0] = (char *)first;
  for (size_t i = 1; i <= count; i++) arguments[i] = va_arg(rest, char *);
  return start(program, arguments, lists_environment ? va_arg(rest, char **) : environ,
               &(start_kind){.searches_path = searches_path});
}

#define WRAP_LISTED(name, searches_path, lists_environment)                            \
  EXPORTED int name(const char *program, const char *first, ...) {                     \
    va_list rest;                                                                      \
    va_start(rest, first);                                                             \
    int result = start_listed(program, first, rest, searches_path, lists_environment); \
    va_end(rest);                                                                      \
    return result;                                                                     \
  }
WRAP_LISTED(execl, false, false)
WRAP_LISTED(execlp, true, false)
WRAP_LISTED(execle, false, true)
