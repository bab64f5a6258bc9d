#include "access.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../run_places.h"
#include "libraries.h"
#include "mirror.h"
#include "notes.h"

// Python's import system looks at a folder this often in a row before it first lists it.
enum { LOOKS_BEFORE_IMPORT = 3 };

static __thread uint64_t last_look __attribute__((tls_model("initial-exec")));
static __thread int looks_in_a_row __attribute__((tls_model("initial-exec")));

int use_of_flags(int flags) {
  if (flags & (O_PATH | O_DIRECTORY)) return LOOKS;
  if (flags & O_CREAT && flags & O_EXCL) return REPLACES | KEEPS_LINK;
  if (flags & O_TRUNC) return REPLACES;
  if ((flags & O_ACCMODE) == O_RDONLY) return flags & O_NOFOLLOW ? READS | KEEPS_LINK : READS;
  return (flags & O_ACCMODE) == O_RDWR ? READS | WRITES : WRITES;
}

int use_of_mode(const char *mode) {
  if (*mode == 'w') return REPLACES;
  return strchr(mode, '+') ? READS | WRITES : *mode == 'a' ? WRITES : READS;
}

int use_of_at_flags(int flags) {
  return flags & AT_SYMLINK_NOFOLLOW ? KEEPS_LINK : 0;
}

bool is_called(const char *const *names) {
  const char *own = program_invocation_short_name;
  size_t length = strcspn(own, "0123456789.");
  while (*names && (strlen(*names) != length || strncmp(own, *names, length))) names++;
  return *names;
}

bool is_shell(void) {
  return is_called((const char *[]){"sh", "bash", "dash", "zsh", "ksh", "csh", "tcsh", NULL});
}

// The state of the machine, and what says who and where its users are.
static bool belongs_to_system(const char *path) {
  static const char *const PLACES[] = {"/proc",
                                       "/sys",
                                       "/dev",
                                       "/run",
                                       "/var/run",
                                       "/etc/passwd",
                                       "/etc/group",
                                       "/etc/hosts",
                                       "/etc/hostname",
                                       "/etc/resolv.conf",
                                       "/etc/localtime",
                                       "/etc/mtab",
                                       "/etc/machine-id",
                                       "/etc/ld.so.cache",
                                       NULL};
  const char *const *place = PLACES;
  while (*place && !is_under(path, *place)) place++;
  return *place && !is_under(path, "/dev/shm") && !is_under(path, "/run/media");
}

bool make_absolute(int folder, const char *path, char absolute[PATH_MAX]) {
  char start[PATH_MAX] = "", link[32];
  if (*path == '/') return join(absolute, path, NULL);
  while (path[0] == '.' && (path[1] == '/' || !path[1])) path += 1 + strspn(path + 1, "/");
  snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
  bool is_known = folder == AT_FDCWD ? getcwd(start, sizeof start) != NULL
                                     : readlink(link, start, sizeof start - 1) > 0;
  bool needs_slash = *path && strcmp(start, "/");
  return is_known && *start == '/' && join(absolute, start, needs_slash ? "/" : "", path, NULL);
}

void note_loaded_file(note_kind kind, const char *path) {
  char absolute[PATH_MAX];
  struct stat file;
  if (make_absolute(AT_FDCWD, path, absolute) && !belongs_to_system(absolute) &&
      !stat(absolute, &file)) {
    note(kind, &file, absolute);
  }
}

// Which modules a folder offers is no reason to depend on all its other names.
static bool is_search_for_modules(const char *folder) {
  uint64_t hash = hash_of(folder, SEEN_MODULE_FOLDER);
  if (!is_called((const char *[]){"python", NULL})) return false;
  if (ends_with(folder, "-packages")) return true;
  if (hash != last_look) return false;
  if (looks_in_a_row >= LOOKS_BEFORE_IMPORT) was_seen(hash);
  return is_seen(hash);
}

static void count_look(const char *path, int use) {
  uint64_t hash = use == LOOKS ? hash_of(path, SEEN_MODULE_FOLDER) : 0;
  looks_in_a_row = hash == last_look ? looks_in_a_row + 1 : 1;
  last_look = hash;
}

static void note_listing(const char *path, bool is_mirrored, bool is_import) {
  const char *listed = is_mirrored ? mirror_source_of(path) : path;
  struct stat folder;
  if (listed && !stat(listed, &folder)) {
    note(is_import ? NOTE_MODULE_FOLDER : NOTE_LISTED, &folder, path);
  }
}

static void note_use(const char *path, int use, bool is_mirrored) {
  struct stat file;
  if (stat(path, &file)) {
    // The mirror has noted what it could not provide.
    if (use & (WRITES | REPLACES | TOUCHES)) {
      note(NOTE_REPLACED, NULL, path);
    } else if (!is_mirrored && !(use & REMOVES)) {
      note(NOTE_ABSENT, NULL, path);
    }
    return;
  }
  bool is_file = S_ISREG(file.st_mode);
  // Python looks at a module, and then reads what it once compiled from it.
  if (is_file && (use & READS || (use == LOOKS && ends_with(path, ".py")))) {
    note(is_shell() ? NOTE_READ_BY_SHELL : NOTE_READ, &file, path);
  } else if (!(use & (WRITES | REPLACES | REMOVES | TOUCHES))) {
    note(NOTE_PRESENT, &file, path);
  }
  if (use & REMOVES || (is_file && use & REPLACES)) note(NOTE_REPLACED, &file, path);
  if (use & WRITES) note(NOTE_WRITABLE, &file, path);
  if (use & TOUCHES) note(NOTE_TOUCHED, &file, path);
}

// Fails if the call would change an original.
static bool protect_original(const char *path, int use) {
  if (use & REMOVES) mirror_forget(path);
  if (use & (WRITES | TOUCHES)) return mirror_own(path, true);
  return !(use & REPLACES) || use & KEEPS_LINK || mirror_own(path, false);
}

// The user has a file there, so the program must not find a link.
static bool hide_stand_in(char path[PATH_MAX]) {
  char target[PATH_MAX] = "";
  return is_stand_in(path) && readlink(path, target, sizeof target - 1) > 0 &&
         join(path, target, NULL);
}

static void prepare_entry(const char *path, void *use) {
  char moved[PATH_MAX];
  prepare_inside(AT_FDCWD, path, *(int *)use | KEEPS_LINK, moved);
}

// A control run asks whether runs still differ when their random bytes do not.
static bool is_pinned_random_device(const char *path) {
  if (strcmp(path, "/dev/urandom") && strcmp(path, "/dev/random")) return false;
  const char *pins = find_variable(environ, "REPRISE_PINS");
  return pins && strstr(pins, "random") && !is_mpis_own_call(true);
}

const char *prepare_inside(int folder, const char *path, int use, char moved[PATH_MAX]) {
  if (!make_absolute(folder, path, moved)) return path;
  resolution how = {.follows_last_link = !(use & KEEPS_LINK),
                    .provides_last_name = !(use & REPLACES)};
  bool is_mirrored = mirror_resolve(moved, &how);
  if (is_pinned_random_device(moved)) return "/dev/zero";
  if (!is_mirrored && belongs_to_system(moved)) return path;

  struct stat entry;
  bool is_folder = use & (LISTS | DESCENDS) && !lstat(moved, &entry) && S_ISDIR(entry.st_mode);
  bool is_import = use & LISTS && is_search_for_modules(moved);
  count_look(moved, use);
  if (is_mirrored && is_folder) mirror_fill(moved, is_import ? MODULES : EVERYTHING);
  if (is_folder && use & DESCENDS && (is_mirrored || use & LISTS)) {
    for_each_entry(moved, prepare_entry, &use);
  }
  if (is_mirrored || !is_mpis_own_call(true)) {
    note_use(moved, use, is_mirrored);
    if (use & LISTS) note_listing(moved, is_mirrored, is_import);
  }
  // No call finds the empty path.
  if (is_mirrored && !protect_original(moved, use)) return "";
  bool asks_for_link = use == KEEPS_LINK || use == (READS | KEEPS_LINK);
  return (is_mirrored && asks_for_link && hide_stand_in(moved)) || how.is_moved ? moved : path;
}

const char *prepare_at(int folder, const char *path, int use, char moved[PATH_MAX]) {
  if (!path || (!*path && !(use & LISTS)) || !recorder_enter()) return path;
  path = prepare_inside(folder, path, use, moved);
  recorder_leave();
  return path;
}

const char *prepare(const char *path, int use, char moved[PATH_MAX]) {
  return path && *path ? prepare_at(AT_FDCWD, path, use, moved) : path;
}
