#include "process_files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../library/access.h"
#include "../run_places.h"

enum { PAGE = 4096, LONGEST_NAME = 200 };

static char name[LONGEST_NAME], path[PATH_MAX];
static bool is_locked, is_open;
static process_head *record;
static size_t used, provided;
static held_bytes held_streams, other_streams;
static pid_t held_id;

static void lock(void) {
  while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) sched_yield();
}

static void unlock(void) {
  __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static int open_own(const char *ending, int flags) {
  if (!join(path, places.attempt, "/" TAKEN_FOLDER "/", name, ending, NULL)) return -1;
  return open(path, flags | O_CREAT | O_CLOEXEC, 0600);
}

// Only a program that is started again needs a file to count in.
static long count_earlier_starts(void) {
  int file = open_own("", O_WRONLY | O_EXCL);
  long starts = 0;
  if (file < 0) {
    file = open_own(STARTS_ENDING, O_WRONLY | O_APPEND);
    starts = write(file, "", 1) == 1 ? lseek(file, 0, SEEK_CUR) : getpid();
  }
  close(file);
  return starts;
}

static void add_to_name(char mark, long number) {
  size_t length = strlen(name);
  snprintf(name + length, sizeof name - length, "%c%ld", mark, number);
}

static void name_if_nameless(void) {
  if (*name) return;
  snprintf(name, sizeof name, "%.*s-%.32s", (int)strcspn(places.printer, " "), places.printer,
           program_invocation_short_name);
  for (char *letter = name; *letter; letter++) {
    if (*letter != '-' && (*letter & 0x80 || !isalnum(*letter))) *letter = '_';
  }
  long starts = count_earlier_starts();
  if (starts) add_to_name('+', starts);
}

void name_process(void) {
  lock();
  name_if_nameless();
  unlock();
}

void become_child(unsigned number) {
  if (record) munmap(record, LARGEST_PROCESS_RECORD);
  record = NULL;
  is_locked = is_open = false;
  used = provided = 0;
  held_streams = other_streams = (held_bytes){0};
  held_id = 0;
  add_to_name('.', number);
}

uint64_t read_held_number(held_bytes *held) {
  uint64_t number = 0;
  for (int shift = 0; held->next < held->end && shift < 64; shift += 7) {
    number |= (uint64_t)(*held->next & 0x7f) << shift;
    if (*held->next++ < 0x80) break;
  }
  return number;
}

static held_bytes map_values(const char *folder, pid_t *id) {
  char held[PATH_MAX];
  int file = join(held, places.attempt, folder, name, NULL) ? open(held, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return (held_bytes){0};
  size_t size = lseek(file, 0, SEEK_END);
  const uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED) return (held_bytes){0};
  held_bytes streams = {bytes, bytes + size};
  *id = (pid_t)read_held_number(&streams);
  return streams;
}

static void map_held_values(void) {
  held_streams = map_values("/" HELD_FOLDER "/", &held_id);
  other_streams = map_values("/" HELD_FOLDER "/" VARIED_FOLDER "/", &(pid_t){0});
}

// Writing takes the room on every file system, so a full disk never shows as SIGBUS later.
static bool provide(int file, size_t size) {
  static char zeros[16 * PAGE];
  struct rlimit limit;
  size = (size + PAGE - 1) / PAGE * PAGE;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur) return false;
  while (provided < size) {
    size_t step = size - provided < sizeof zeros ? size - provided : sizeof zeros;
    ssize_t written = pwrite(file, zeros, step, provided);
    if (written <= 0) return false;
    provided += written;
  }
  return true;
}

static void open_if_closed(void) {
  if (is_open) return;
  is_open = true;
  name_if_nameless();
  if (places.is_follow_up) map_held_values();
  int file = open_own("", O_RDWR);
  if (file < 0) return;
  void *mapped = provide(file, sizeof *record) ? mmap(NULL, LARGEST_PROCESS_RECORD,
                                                      PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                               : MAP_FAILED;
  close(file);
  if (mapped == MAP_FAILED) return;
  record = mapped;
  record->process_id = getpid();
  record->flags = is_shell() ? IS_ONLY_STARTING : 0;
  used = sizeof *record;
}

static void open_files(void) {
  lock();
  open_if_closed();
  unlock();
}

static held_bytes find_stream(held_bytes rest, uint64_t key, channel wanted) {
  while (rest.next < rest.end) {
    uint64_t its_key = read_held_number(&rest), its_channel = read_held_number(&rest);
    uint64_t size = read_held_number(&rest);
    if (size > (uint64_t)(rest.end - rest.next)) break;
    if (its_key == key && its_channel == wanted) {
      return (held_bytes){rest.next, rest.next + size};
    }
    rest.next += size;
  }
  return (held_bytes){0};
}

held_bytes find_held_stream(uint64_t key, channel wanted) {
  open_files();
  return find_stream(held_streams, key, wanted);
}

held_bytes find_other_stream(uint64_t key, channel wanted) {
  open_files();
  return find_stream(other_streams, key, wanted);
}

static bool grow_to(size_t size) {
  if (size <= provided) return true;
  int file = size <= LARGEST_PROCESS_RECORD ? open(path, O_WRONLY | O_CLOEXEC) : -1;
  if (file < 0) return false;
  bool has_grown = provide(file, size);
  close(file);
  return has_grown;
}

chunk *add_chunk(size_t room) {
  chunk *added = NULL;
  room = (room + _Alignof(chunk) - 1) & -_Alignof(chunk);
  lock();
  if (record && grow_to(used + sizeof *added + room)) {
    added = (chunk *)((char *)record + used);
    added->room = room;
    used += sizeof *added + room;
  }
  unlock();
  if (!added) flag_process(IS_CUT);
  return added;
}

pid_t held_process_id(void) {
  open_files();
  return held_id;
}

void flag_process(unsigned flag) {
  open_files();
  if (record) __atomic_fetch_or(&record->flags, flag, __ATOMIC_RELAXED);
}

void record_threads(unsigned count) {
  open_files();
  if (!record) return;
  lock();
  unsigned most = record->flags >> THREADS_SHIFT;
  if (count > most) {
    __atomic_fetch_add(&record->flags, (count - most) << THREADS_SHIFT, __ATOMIC_RELAXED);
  }
  unlock();
}

void note_more_than_start(void) {
  if (record && record->flags & IS_ONLY_STARTING) record->flags &= ~IS_ONLY_STARTING;
}

void record_process_id(pid_t id) {
  flag_process(HAS_ASKED_FOR_ID);
  if (record) record->process_id = id;
}
