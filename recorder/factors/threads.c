#include "threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "../run_places.h"
#include "callers.h"
#include "memory.h"
#include "process_files.h"
#include "regions.h"
#include "streams.h"
#include "thread_order.h"

enum { FIRST_THREAD = 1 };

static THREAD_LOCAL uint64_t key, threads_created;
static THREAD_LOCAL bool has_key;

static void take_first_key(bool is_programs) {
  has_key = true;
  key = is_programs ? FIRST_THREAD : 0;
  threads_created = 0;
}

uint64_t own_thread_key(void) {
  if (!has_key) take_first_key(syscall(SYS_gettid) == syscall(SYS_getpid));
  return key;
}

void become_only_thread(bool is_programs) {
  take_first_key(is_programs);
  forget_regions();
  forget_teams();
}

typedef struct {
  void *(*function)(void *);
  void *argument;
  uint64_t key;
} thread_start;

// It ends in a jump, so that it shows in no call path.
static void *start_with_key(void *allocated) {
  thread_start start = *(thread_start *)allocated;
  has_key = true;
  key = start.key;
  free(allocated);
  fill_fresh_stack();
  return start.function(start.argument);
}

// A folder has a link for each one in it, and two of its own.
static unsigned count_threads(void) {
  struct stat tasks;
  return stat("/proc/self/task", &tasks) || tasks.st_nlink < 3 ? 1 : tasks.st_nlink - 2;
}

static uint64_t key_of_next_thread(const void *caller) {
  if (!recorder_enter()) return 0;
  bool is_programs = places.records_factors && own_thread_key() && !is_call_by_mpi(caller);
  if (is_programs) record_threads(count_threads() + 1);
  recorder_leave();
  return is_programs ? key * 0x9e3779b97f4a7c15u + ++threads_created : 0;
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*function)(void *), void *argument) {
  uint64_t next_key = key_of_next_thread(CALLER);
  thread_start *start = next_key ? malloc(sizeof *start) : NULL;
  if (!start) return REAL(pthread_create)(thread, attributes, function, argument);
  *start = (thread_start){function, argument, next_key};
  int error = REAL(pthread_create)(thread, attributes, start_with_key, start);
  if (error) free(start);
  return error;
}
