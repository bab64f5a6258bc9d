#include "openmp_runtime.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../library/notes.h"
#include "../library/wrapper.h"
#include "modules.h"

enum { LOADERS_EXIT_CODE = 127 };

static const char *const NAMES[] = {
#define FUNCTION(name) #name,
#include "openmp_functions.def"
#undef FUNCTION
};

// What one module's calls lead to. All are looked up at once, by the thread that starts a team: if
// it does so in a constructor, it has the loader's lock, for which the others would wait for ever.
typedef struct bindings {
  struct bindings *older;
  uintptr_t start, end;
  void *functions[OPENMP_FUNCTION_COUNT];
} bindings;

static bindings *newest;

// Those of a runtime that the process started with, which all modules get.
static void *common[OPENMP_FUNCTION_COUNT];

static void *open_loaded(module loaded) {
  return loaded.path && *loaded.path ? REAL(dlopen)(loaded.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

// In the module or in what it needs.
static void *function_under(module loaded, openmp_function wanted) {
  void *library = open_loaded(loaded);
  if (!library) return NULL;
  void *found = dlsym(library, NAMES[wanted]);
  dlclose(library);
  return reprise_is_recorders_code((uintptr_t)found) ? NULL : found;
}

// A runtime that all can see comes first, unless it came after the caller had been bound.
static void *function_for(module caller, openmp_function wanted) {
  void *global = next_function(&(void *){NULL}, NAMES[wanted]);
  module runtime = module_at(global);
  if (was_loaded_at_start(runtime)) __atomic_store_n(&common[wanted], global, __ATOMIC_RELAXED);
  if (was_loaded_at_start(runtime) || (global && runtime.position < caller.position)) return global;
  return function_under(caller, wanted) ?: global;
}

static bindings *known_bindings(const void *code) {
  bindings *known = __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
  while (known && (uintptr_t)code - known->start >= known->end - known->start) known = known->older;
  return known;
}

static bindings *bind_module_at(const void *code) {
  module caller = module_at(code);
  bindings *added = malloc(sizeof *added);
  if (!added) abort();
  // Code that was compiled at run time lies in no module.
  added->start = caller.path ? caller.start : (uintptr_t)code;
  added->end = caller.path ? caller.end : (uintptr_t)code + 1;
  for (int i = 0; i < OPENMP_FUNCTION_COUNT; i++) added->functions[i] = function_for(caller, i);
  added->older = __atomic_load_n(&newest, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&newest, &added->older, added, false, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return added;
}

// A library may leave it to the one that loads it to bring a runtime.
static void *function_anywhere(openmp_function wanted) {
  for (module next = module_numbered(0); next.path; next = module_numbered(next.position + 1)) {
    void *found = function_under(next, wanted);
    if (found) return found;
  }
  dprintf(STDERR_FILENO, "symbol lookup error: undefined symbol: %s\n", NAMES[wanted]);
  _exit(LOADERS_EXIT_CODE);
}

static void *look_up(openmp_function wanted, const void *code) {
  bool has_entered = recorder_enter();
  bindings *own = known_bindings(code) ?: bind_module_at(code);
  void *found = own->functions[wanted] ?: function_anywhere(wanted);
  __atomic_store_n(&own->functions[wanted], found, __ATOMIC_RELAXED);
  // A region that ends in a jump to a barrier makes the runtime seem to be the caller.
  if (!known_bindings(found)) bind_module_at(found);
  // Never closed, so that the runtime stays where it was found.
  open_loaded(module_at(found));
  // The program must not get the errors of this search for its own.
  dlerror();
  if (has_entered) recorder_leave();
  return found;
}

void *find_openmp_function(openmp_function wanted, const void *code) {
  void *found = __atomic_load_n(&common[wanted], __ATOMIC_RELAXED);
  if (found) return found;
  bindings *own = known_bindings(code);
  if (own) found = __atomic_load_n(&own->functions[wanted], __ATOMIC_RELAXED);
  return found ?: look_up(wanted, code);
}
