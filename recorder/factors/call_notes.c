#include "call_notes.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include "../factor_format.h"
#include "../run_places.h"

enum { DEEPEST_PATH = 64, SMALLEST_PAGE = 4096, LONGEST_TRACEBACK = 8192 };

typedef struct {
  int depth, most;
  uintptr_t frames[DEEPEST_PATH];
} call_path;

// The linker defines these for each library.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char etext[] __attribute__((visibility("hidden")));

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *state) {
  call_path *path = state;
  uintptr_t address = _Unwind_GetIP(context);
  bool is_recorders = address >= (uintptr_t)__ehdr_start && address < (uintptr_t)etext;
  // One back lies within the call itself.
  if (address && !is_recorders) path->frames[path->depth++] = address - 1;
  return path->depth < path->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Python's own way to show a stack after a crash needs no lock and no memory.
static void write_traceback(int file) {
  static void *(*thread_state)(void);
  static void (*dump)(int file, void *thread_state);
  static bool has_looked;
  if (!has_looked) {
    thread_state = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
    if (thread_state) {
      dump = dlsym(RTLD_DEFAULT, "_Py_DumpTraceback")
                 ?: dlsym(RTLD_DEFAULT, "PyUnstable_DumpTraceback");
    }
    has_looked = true;
  }
  void *state = dump ? thread_state() : NULL;
  if (dump) (void)!write(file, "python\n", strlen("python\n"));
  if (state) dump(file, state);
}

// Ends it with NUL.
static void read_traceback(char text[LONGEST_TRACEBACK]) {
  int file = (int)syscall(SYS_memfd_create, "traceback", 0);
  write_traceback(file);
  ssize_t length = pread(file, text, LONGEST_TRACEBACK - 1, 0);
  text[length > 0 ? length : 0] = '\0';
  close(file);
}

bool is_at(const known_call *call) {
  call_path path = {.most = call->depth};
  _Unwind_Backtrace(add_frame, &path);
  uint64_t hash = 0;
  for (int i = 0; i < path.depth; i++) hash = hash * 1000003 + path.frames[i] % SMALLEST_PAGE;
  if (hash != call->hash || !*call->python_line) return hash == call->hash;
  char traceback[LONGEST_TRACEBACK];
  read_traceback(traceback);
  return strstr(traceback, call->python_line);
}

// Each thread has a file of its own, so that no lines mix.
static int open_notes(void) {
  char path[PATH_MAX], name[NAME_MAX + 32], host[NAME_MAX] = "";
  gethostname(host, sizeof host - 1);
  snprintf(name, sizeof name, "%s-%ld", host, (long)syscall(SYS_gettid));
  if (!join(path, places.attempt, "/" CALLS_FOLDER "/", name, NULL)) return -1;
  return open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
}

static void write_line(int file, const char *format, const char *text, unsigned long long number) {
  char line[PATH_MAX + 64];
  int length = snprintf(line, sizeof line, format, text, number);
  if (length < (int)sizeof line) (void)!write(file, line, length);
}

static void write_frame(int file, uintptr_t address) {
  Dl_info symbol;
  struct link_map *module;
  char program[PATH_MAX];
  if (!dladdr1((void *)address, &symbol, (void **)&module, RTLD_DL_LINKMAP)) {
    write_line(file, "frame %s %016llx\n", "?", address);
  } else if (*module->l_name || read_link("/proc/self/exe", program)) {
    const char *format = *module->l_name ? "frame %s %016llx\n" : "program %s %016llx\n";
    write_line(file, format, *module->l_name ? module->l_name : program, address - module->l_addr);
  }
}

void note_call_path(const char *aspect) {
  call_path path = {.most = DEEPEST_PATH};
  _Unwind_Backtrace(add_frame, &path);
  int file = open_notes();
  write_line(file, "call %s %llu\n", aspect, 0);
  for (int i = 0; i < path.depth; i++) write_frame(file, path.frames[i]);
  write_traceback(file);
  close(file);
}

void note_call_count(const char *aspect, uint64_t number) {
  int file = open_notes();
  write_line(file, "count %s %llu\n", aspect, number);
  close(file);
}
