// Ends in the way that its argument names. As a library, it calls MPI_Finalize from a destructor.
#include <glob.h>
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef LIBRARY
bool leaves_finalize_to_library;

__attribute__((destructor)) static void finalize_late(void) {
  if (leaves_finalize_to_library) MPI_Finalize();
}
#else
extern bool leaves_finalize_to_library;

static const char *ending;
static sigjmp_buf recovery;

static bool is(const char *name) {
  return !strcmp(ending, name);
}

static bool has_sign(void) {
  glob_t found;
  bool is_found = !glob("traces/died-*", 0, NULL, &found);
  globfree(&found);
  return is_found;
}

static void handle_fault(int signal) {
  if (is("exit_in_handler")) exit(signal);
  siglongjmp(recovery, 1);
}

static void survive_fault(void) {
  if (!sigsetjmp(recovery, 1)) raise(SIGSEGV);
  if (has_sign()) puts("announced");
}

static void fork_children_that_die(void) {
  if (!fork()) exit(0);
  if (!fork()) abort();
  while (wait(NULL) > 0) {
  }
  if (has_sign()) puts("announced");
}

int main(int count, char **arguments) {
  ending = arguments[1];
  if (!is("fault")) signal(SIGSEGV, handle_fault);
  MPI_Init(&count, &arguments);
  leaves_finalize_to_library = is("finalize_in_library");
  if (is("return") || leaves_finalize_to_library) return 0;
  if (is("exit")) exit(5);
  if (is("abort")) MPI_Abort(MPI_COMM_WORLD, 7);
  if (is("fault") || is("exit_in_handler")) raise(SIGSEGV);
  if (is("fork")) fork_children_that_die();
  if (is("survive") || is("survive_and_finalize")) survive_fault();
  if (is("survive")) {
    for (int tenths = 0; tenths < 300 && has_sign(); tenths++) usleep(100000);
    if (!has_sign()) puts("withdrawn");
  }
  MPI_Finalize();
  if (is("fault_after_finalize")) abort();
}
#endif
