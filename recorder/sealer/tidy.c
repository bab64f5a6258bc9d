#include "tidy.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "inputs.h"
#include "usage.h"

enum { OPEN_FOLDERS = 32 };

static const char *work, *frozen_copy, *spoiled;

// A program without the recorder has written through its link, so no run may use that copy again.
static void check_shared_copy(const char *link) {
  char target[PATH_MAX] = "";
  char *shelf = formatted(STAND_IN_PREFIX "%s/store/inputs/", places.results + 1);
  struct stat file;
  if (readlink(link, target, sizeof target - 1) < 0 || strncmp(target, shelf, strlen(shelf)) ||
      (!stat(target, &file) &&
       !(changed_since_start(&file) && modified_ns(&file) >= usage.began_ns))) {
    return;
  }
  spoiled = relative_name(link);
  *strchrnul(target + strlen(shelf), '/') = '\0';
  rename(target, formatted("%s.draft-%s", shelf, last_name(places.attempt)));
}

static bool is_as_given(const char *path, const struct stat *file) {
  const path_use *use = table_find(&usage.paths, path);
  struct stat frozen;
  stamp given;
  if (has_note(use, NOTE_PROVIDED)) {
    given = use->provided;
  } else if (places.is_frozen && is_under(path, work) &&
             !stat(formatted("%s%s", frozen_copy, path + strlen(work)), &frozen)) {
    given = (stamp){frozen.st_size, modified_ns(&frozen)};
  } else {
    return false;
  }
  return S_ISDIR(file->st_mode) ||
         is_copy(file->st_size, modified_ns(file), given.size, given.time_ns);
}

// A folder comes after its entries, and stays if any is left.
static int remove_if_given(const char *path, const struct stat *file, int type, struct FTW *place) {
  (void)place;
  if (type == FTW_SL && is_stand_in(path)) {
    check_shared_copy(path);
    unlink(path);
  } else if (type != FTW_NS && strcmp(path, work) && is_as_given(path, file)) {
    remove(path);
  }
  return 0;
}

static int is_scaffolding(const struct dirent *entry) {
  return !strncmp(entry->d_name, NOTES_PREFIX, strlen(NOTES_PREFIX)) ||
         !strncmp(entry->d_name, "scratch-", strlen("scratch-"));
}

const char *tidy_attempt(const char *frozen_files) {
  char *folder = formatted("%s%s", places.mirror, places.folder);
  char *published = formatted("%s/work", places.attempt);
  work = folder;
  frozen_copy = frozen_files;
  nftw(places.mirror, remove_if_given, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
  if (rename(work, published) && (errno != ENOENT || mkdir(published, 0777))) {
    err(EXIT_FAILURE, "%s", published);
  }
  while (strlen(folder) > strlen(places.mirror)) {
    *strrchr(folder, '/') = '\0';
    rmdir(folder);
  }
  rename(places.mirror, formatted("%s/outside", places.attempt));

  struct dirent **entries;
  for (int left = scandir(places.attempt, &entries, is_scaffolding, NULL); left > 0; left--) {
    unlink(formatted("%s/%s", places.attempt, entries[left - 1]->d_name));
  }
  return spoiled;
}
