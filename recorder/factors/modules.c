#include "modules.h"

#include <limits.h>
#include <link.h>
#include <stddef.h>

#include "../library/wrapper.h"

typedef struct {
  uintptr_t address;
  int position, seen;
  module found;
} search;

// The linker defines these for each library.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char etext[] __attribute__((visibility("hidden")));

// Other libraries' constructors may run before the one below.
static int count_at_start = INT_MAX;

static int take_if_sought(struct dl_phdr_info *library, size_t size, void *state) {
  (void)size;
  search *sought = state;
  module next = {sought->seen++, library->dlpi_name, UINTPTR_MAX, 0, library->dlpi_addr};
  for (const ElfW(Phdr) *segment = library->dlpi_phdr;
       segment < library->dlpi_phdr + library->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD) continue;
    if (!next.end) next.start = library->dlpi_addr + segment->p_vaddr;
    next.end = library->dlpi_addr + segment->p_vaddr + segment->p_memsz;
  }
  bool is_sought = next.position == sought->position ||
                   (sought->address >= next.start && sought->address < next.end);
  if (is_sought) sought->found = next;
  return is_sought;
}

static search search_for(const void *address, int position) {
  search sought = {.address = (uintptr_t)address, .position = position};
  dl_iterate_phdr(take_if_sought, &sought);
  return sought;
}

__attribute__((constructor)) static void count_modules(void) {
  count_at_start = search_for(NULL, -1).seen;
}

module module_at(const void *address) {
  return search_for(address, -1).found;
}

module module_numbered(int position) {
  return search_for(NULL, position).found;
}

bool was_loaded_at_start(module loaded) {
  return loaded.path && loaded.position < count_at_start;
}

EXPORTED bool reprise_is_recorders_code(uintptr_t address) {
  return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)etext;
}
