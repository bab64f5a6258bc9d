#include "libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

#include "../run_places.h"
#include "access.h"
#include "notes.h"

enum { MOST_RANGES = 256, MOST_FRAMES = 32 };

// MPI, its runtime, and the network libraries that work in threads or constructors of their own.
static const char *const MPI_PREFIXES[] = {
    "libmpi.",  "libmpi_",   "libmpich",   "libmpifort", "libopen-", "libpmi",  "libprrte",
    "libhwloc", "libucs.",   "libucp.",    "libuct",     "libucm.",  "libpsm",  "libcxi",
    "libnuma",  "libfabric", "libibverbs", "libmca_",    "mca_",     "libpami", NULL};

// The code of those libraries.
static struct { uintptr_t start, end; } mpi_ranges[MOST_RANGES];
static int range_count;

static unsigned long long known_loads;

bool has_prefix_among(const char *name, const char *const *prefixes) {
  while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes))) prefixes++;
  return *prefixes;
}

bool is_part_of_mpi(const char *path) {
  return has_prefix_among(last_name(path), MPI_PREFIXES);
}

static int count_loads(struct dl_phdr_info *library, size_t size, void *loads) {
  (void)size;
  *(unsigned long long *)loads = library->dlpi_adds + library->dlpi_subs;
  return 1;
}

static int add_ranges(struct dl_phdr_info *library, size_t size, void *count) {
  (void)size;
  int *next = count;
  for (int i = 0; i < library->dlpi_phnum && is_part_of_mpi(library->dlpi_name); i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && *next < MOST_RANGES) {
      mpi_ranges[*next].start = library->dlpi_addr + segment->p_vaddr;
      mpi_ranges[*next].end = mpi_ranges[*next].start + segment->p_memsz;
      ++*next;
    }
  }
  return 0;
}

static int note_library(struct dl_phdr_info *library, size_t size, void *is_loaded_by_mpi) {
  (void)size;
  const char *path = library->dlpi_name;
  // The loader has no path for the executable and for the kernel's own library.
  if (strchr(path, '/') && !was_seen(hash_of(path, SEEN_LIBRARY)) && !*(bool *)is_loaded_by_mpi &&
      strncmp(last_name(path), "mca_", 4)) {
    note_loaded_file(NOTE_LIBRARY, path);
  }
  return 0;
}

typedef struct {
  int frames;
  uintptr_t outermost_in_mpi;
} stack_walk;

static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context *frame, void *state) {
  stack_walk *walk = state;
  uintptr_t address = _Unwind_GetIP(frame) - 1;
  for (int i = 0; i < range_count; i++) {
    if (mpi_ranges[i].start <= address && address < mpi_ranges[i].end) {
      walk->outermost_in_mpi = address;
    }
  }
  return ++walk->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool is_in_mpi_io(uintptr_t address) {
  Dl_info function;
  return dladdr((void *)address, &function) && function.dli_sname &&
         strcasestr(function.dli_sname, "mpi_file_");
}

bool is_mpis_own_call(bool opens_file) {
  unsigned long long loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  unsigned long long loads_before = __atomic_exchange_n(&known_loads, loads, __ATOMIC_RELAXED);
  bool had_mpi = range_count > 0;
  if (loads != loads_before) {
    int count = 0;
    dl_iterate_phdr(add_ranges, &count);
    range_count = count;
  }

  stack_walk walk = {0};
  if (range_count > 0) _Unwind_Backtrace(look_at_frame, &walk);
  if (loads != loads_before) {
    // What came together with MPI itself was loaded by the program.
    bool is_loaded_by_mpi = had_mpi && walk.outermost_in_mpi;
    dl_iterate_phdr(note_library, &is_loaded_by_mpi);
  }
  return walk.outermost_in_mpi && !(opens_file && is_in_mpi_io(walk.outermost_in_mpi));
}
