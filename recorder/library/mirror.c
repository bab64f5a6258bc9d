#include "mirror.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../run_places.h"
#include "notes.h"

enum { LARGEST_COPY = 1 << 20, MOST_LINKS = 40 };

// A place for the recorder's own marks and drafts, which the sealer removes.
static bool name_scratch(char path[PATH_MAX], const char *kind, uint64_t hash) {
  char name[40];
  snprintf(name, sizeof name, "/scratch-%s-%016llx", kind, (unsigned long long)hash);
  return join(path, places.attempt, name, NULL);
}

static bool copy_to_draft(const char *source, bool with_content, char draft[PATH_MAX]) {
  struct stat file;
  int from = open(source, O_RDONLY | O_CLOEXEC);
  int to = join(draft, places.attempt, "/scratch-XXXXXX", NULL) ? mkostemp(draft, O_CLOEXEC) : -1;
  ssize_t sent = from >= 0 && to >= 0 && !fstat(from, &file) ? with_content : -1;
  while (sent > 0) sent = TEMP_FAILURE_RETRY(sendfile(to, from, NULL, 1 << 30));
  bool is_copied = sent == 0 && !fchmod(to, file.st_mode & 0777) &&
                   !futimens(to, (struct timespec[]){file.st_atim, file.st_mtim});
  close(from);
  return !close(to) && is_copied;
}

// Of several processes the first wins. Some file systems have no hard links.
static bool publish(const char *draft, const char *path) {
  bool is_there = !link(draft, path) || errno == EEXIST || !rename(draft, path);
  unlink(draft);
  return is_there;
}

bool is_elf_file(const char *path) {
  char start[SELFMAG];
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  bool is_elf = read(file, start, SELFMAG) == SELFMAG && !memcmp(start, ELFMAG, SELFMAG);
  close(file);
  return is_elf;
}

static bool is_withheld(const char *path) {
  char mark[PATH_MAX];
  return (places.is_frozen && is_under(original_of(path), places.folder)) ||
         !strcmp(last_name(path), "__pycache__") ||
         (name_scratch(mark, "removed", hash_of(path, 0)) && !access(mark, F_OK));
}

static void provide(const char *path) {
  const char *original = original_of(path);
  char other[PATH_MAX];
  struct stat file;
  if (is_withheld(path)) return;
  if (stat(original, &file)) {
    note(NOTE_ABSENT, NULL, path);
    return;
  }
  if (S_ISDIR(file.st_mode) && is_results_directory(original)) return;

  note(NOTE_PROVIDED, &file, path);
  bool is_provided;
  if (S_ISDIR(file.st_mode)) {
    is_provided = !mkdir(path, (file.st_mode & 0777) | 0700) || errno == EEXIST;
  } else if (S_ISREG(file.st_mode) && file.st_size <= LARGEST_COPY && !access(original, R_OK) &&
             !is_elf_file(original)) {
    is_provided = copy_to_draft(original, true, other) && publish(other, path);
  } else {
    // Through a link, a program also finds the libraries that it names by $ORIGIN.
    is_provided = join(other, STAND_IN_PREFIX, original + 1, NULL) &&
                  (!symlink(other, path) || errno == EEXIST);
  }
  if (!is_provided && errno != EACCES) note_failure();
}

static bool redirect(char *path, const char *folder) {
  char moved[PATH_MAX];
  if (!is_under(path, folder) || is_under(path, places.results) ||
      !join(moved, places.mirror, places.folder, path + strlen(folder), NULL)) {
    return false;
  }
  strcpy(path, moved);
  return true;
}

// An archive's file takes the place of whatever this machine has under the same path. What the
// archive lacks, such as linked data, is used in place, but not overwritten in the project's
// folder.
static bool redirect_to_archive(char *path, bool replaces) {
  char moved[PATH_MAX];
  struct stat file;
  if (is_under(path, places.results) || !join(moved, places.mirror, places.packed, path, NULL)) {
    return false;
  }
  const char *packed = original_of(moved);
  bool is_in_project = is_under(packed, places.folder);
  bool is_moved = stat(packed, &file)
                      ? is_in_project && (replaces || access(path, F_OK))
                      : is_in_project || S_ISREG(file.st_mode) || access(path, F_OK);
  if (is_moved) strcpy(path, moved);
  return is_moved;
}

typedef enum { ENDED_INSIDE, ENDED_OUTSIDE, MET_LINK } walk_end;

// Puts a link's target and the rest of the path in the path's place.
static walk_end follow(char *path, char *link, const char *rest) {
  char target[PATH_MAX] = "", joined[PATH_MAX];
  if (readlink(link, target, sizeof target - 1) < 0) return ENDED_INSIDE;
  bool is_used_in_place = !strcmp(target, original_of(link));
  link[*target == '/' ? 0 : last_name(link) - link] = '\0';
  if (!join(joined, link, target, rest, NULL)) return ENDED_INSIDE;
  strcpy(path, joined);
  return is_used_in_place ? ENDED_OUTSIDE : MET_LINK;
}

static walk_end walk(char *path, resolution *how) {
  char walked[PATH_MAX];
  size_t top = strlen(places.mirror);
  size_t length = top + (is_under(path + top, places.folder) ? strlen(places.folder) : 0);
  const char *rest = path + length;
  *(char *)mempcpy(walked, path, length) = '\0';
  while (rest[strspn(rest, "/")]) {
    const char *name = rest + strspn(rest, "/");
    rest = strchrnul(name, '/');
    if (rest - name <= 2 && !strncmp(name, "..", rest - name)) {
      how->is_moved |= rest - name == 2 && length == top;
      if (rest - name == 2 && length > top) length = last_name(walked) - 1 - walked;
      walked[length] = '\0';
      continue;
    }
    walked[length] = '/';
    length = (char *)mempcpy(walked + length + 1, name, rest - name) - walked;
    walked[length] = '\0';

    bool is_last = !rest[strspn(rest, "/")];
    struct stat entry;
    if (lstat(walked, &entry)) {
      if (errno == ENOENT && (!is_last || how->provides_last_name)) provide(walked);
      if (lstat(walked, &entry)) break;
    }
    if (S_ISLNK(entry.st_mode) && (!is_last || how->follows_last_link) && !is_stand_in(walked)) {
      return follow(path, walked, rest);
    }
  }
  if (rest[strspn(rest, "/")]) strcpy(walked + length, rest);
  strcpy(path, walked);
  return ENDED_INSIDE;
}

bool mirror_resolve(char *path, resolution *how) {
  walk_end end = MET_LINK;
  for (int links = 0; links < MOST_LINKS && end == MET_LINK; links++) {
    if (places.is_frozen) {
      how->is_moved |= redirect(path, places.folder) || redirect(path, places.alias);
    }
    if (*places.packed && links == 0)
      how->is_moved |= redirect_to_archive(path, !how->provides_last_name);
    end = is_under(path, places.mirror) ? walk(path, how) : ENDED_OUTSIDE;
  }
  return end == ENDED_INSIDE;
}

// opendir would allocate memory.
void for_each_entry(const char *folder, void (*visit)(const char *path, void *state), void *state) {
  _Alignas(struct dirent64) char entries[2048];
  char path[PATH_MAX];
  int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (long size; (size = syscall(SYS_getdents64, descriptor, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
      const char *name = entries + at + offsetof(struct dirent64, d_name);
      if (strcmp(name, ".") && strcmp(name, "..") &&
          join(path, strcmp(folder, "/") ? folder : "", "/", name, NULL)) {
        visit(path, state);
      }
    }
  }
  close(descriptor);
}

typedef struct {
  entry_kind wanted;
  int count;
} filling;

static bool is_of_kind(const char *path, entry_kind kind) {
  struct stat entry;
  if (kind == EVERYTHING || strstr(last_name(path), ".so")) return true;
  return kind == MODULES &&
         (ends_with(path, ".py") || (!stat(path, &entry) && S_ISDIR(entry.st_mode)));
}

static void provide_entry(const char *original, void *state) {
  filling *fill = state;
  char path[PATH_MAX];
  struct stat entry;
  if (is_of_kind(original, fill->wanted) && ++fill->count <= MOST_PROVIDED_ENTRIES &&
      join(path, places.mirror, original, NULL) && lstat(path, &entry)) {
    provide(path);
  }
}

const char *mirror_source_of(const char *folder) {
  const char *original = original_of(folder);
  bool is_complete = places.is_frozen && is_under(original, places.folder);
  return is_complete || access(original, F_OK) ? NULL : original;
}

void mirror_fill(const char *folder, entry_kind wanted) {
  const char *original = mirror_source_of(folder);
  filling fill = {wanted, 0};
  // "Seen" only afterwards, or another thread would list a folder that is half filled.
  uint64_t hash = hash_of(folder, SEEN_FILLED + wanted);
  if (!original || is_seen(hash)) return;
  for_each_entry(original, provide_entry, &fill);
  if (fill.count > MOST_PROVIDED_ENTRIES) note(NOTE_TOO_LARGE, NULL, folder);
  was_seen(hash);
}

// All processes put the same file in the link's place, so that none loses what it has written.
static bool replace_stand_in(const char *path, bool with_content, const char *copy) {
  char draft[PATH_MAX];
  if (access(copy, F_OK) && !(copy_to_draft(path, with_content, draft) && publish(draft, copy)))
    return false;
  if (!join(draft, places.attempt, "/scratch-XXXXXX", NULL) || close(mkostemp(draft, O_CLOEXEC))) {
    return false;
  }
  unlink(draft);
  return link(copy, draft) ? !rename(copy, path) : !rename(draft, path);
}

bool mirror_own(const char *path, bool with_content) {
  char copy[PATH_MAX], lock_path[PATH_MAX];
  struct stat target;
  // A pipe or a device is there to be written to.
  if (!is_stand_in(path) || stat(path, &target) || !S_ISREG(target.st_mode)) return true;
  name_scratch(copy, "copy", hash_of(path, 0));
  name_scratch(lock_path, "lock", hash_of(path, 0));
  // Where there are locks, one process copies while the others wait.
  int lock = open(lock_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  flock(lock, LOCK_EX);
  bool is_owned = !is_stand_in(path) || replace_stand_in(path, with_content, copy);
  close(lock);
  if (!is_owned && !access(path, R_OK)) note_failure();
  return is_owned;
}

void mirror_forget(const char *path) {
  char mark[PATH_MAX];
  if (!is_withheld(path) && !access(original_of(path), F_OK) &&
      name_scratch(mark, "removed", hash_of(path, 0))) {
    close(open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  }
}
