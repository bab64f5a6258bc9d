#include "callers.h"

#include <link.h>
#include <string.h>

#include "../library/libraries.h"
#include "../library/notes.h"
#include "../library/wrapper.h"
#include "../run_places.h"
#include "process_files.h"
#include "streams.h"

// Of a piece of code: its owner, and above that a hash of its library's name.
typedef unsigned code_class;
enum { PROGRAM = 1, RUNTIME, MPI, OWNERS, MPI_INTERFACE = MPI + OWNERS };

// These define the standard's functions. MPI's other libraries do its networking and waiting.
static const char *const INTERFACE_PREFIXES[] = {"libmpi.", "libmpich.", NULL};

// Allocators, schedulers of threads, drivers, and the tracer.
static const char *const RUNTIME_PREFIXES[] = {
    "libjemalloc", "libtcmalloc", "libmimalloc", "libomp.",    "libomp5", "libiomp",
    "libtbb",      "libcuda.",    "libcudart",   "libnvidia",  "libhsa-", "libamdhip",
    "libze_",      "libasan",     "libtsan",     "libreprise", NULL};

// Each slot has the address of a page of code, with its class in the low bits.
enum { PAGE = 4096, SLOTS = 1024 };
static uintptr_t classes[SLOTS];

static bool (*is_inside_mpi)(void);
static int64_t (*count_steps)(void);

// The tracer calls this before MPI starts.
EXPORTED void reprise_rank_starts(bool (*is_thread_inside_mpi)(void),
                                  int64_t (*count_steps_of_thread)(void)) {
  count_steps = count_steps_of_thread;
  is_inside_mpi = is_thread_inside_mpi;
  if (!recorder_enter()) return;
  if (places.records_factors) flag_process(IS_RANK);
  recorder_leave();
}

int64_t count_mpi_steps(void) {
  return count_steps ? count_steps() : 0;
}

static code_class class_of_library(const char *path) {
  if (has_prefix_among(last_name(path), INTERFACE_PREFIXES)) return MPI_INTERFACE;
  if (is_part_of_mpi(path)) return MPI;
  if (has_prefix_among(last_name(path), RUNTIME_PREFIXES)) return RUNTIME;
  return PROGRAM + OWNERS * (hash_of(last_name(path), 0) % (PAGE / OWNERS));
}

static int class_if_it_holds(struct dl_phdr_info *library, size_t size, void *address) {
  (void)size;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        (uintptr_t)address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      return (int)class_of_library(library->dlpi_name);
    }
  }
  return 0;
}

static code_class class_of(const void *caller) {
  if (is_inside_mpi && is_inside_mpi()) return MPI;
  uintptr_t page = (uintptr_t)caller & -PAGE, *slot = &classes[page / PAGE % SLOTS];
  uintptr_t known = __atomic_load_n(slot, __ATOMIC_RELAXED);
  if (!known || (known & -PAGE) != page) {
    known = page | (dl_iterate_phdr(class_if_it_holds, (void *)caller) ?: PROGRAM);
    __atomic_store_n(slot, known, __ATOMIC_RELAXED);
  }
  return known % PAGE;
}

bool is_programs_call(const void *caller, unsigned *library) {
  code_class found = class_of(caller);
  *library = found / OWNERS;
  return found % OWNERS == PROGRAM;
}

bool is_call_by_mpi(const void *caller) {
  return class_of(caller) % OWNERS == MPI;
}

const void *reader_of_clock(const void *caller) {
  if (!places.is_script || !recorder_enter()) return caller;
  bool is_for_program = class_of(caller) == MPI_INTERFACE;
  recorder_leave();
  return is_for_program ? NULL : caller;
}

static int is_mpi(struct dl_phdr_info *library, size_t size, void *unused) {
  (void)size, (void)unused;
  return is_part_of_mpi(library->dlpi_name);
}

bool has_loaded_mpi(void) {
  return dl_iterate_phdr(is_mpi, NULL);
}
