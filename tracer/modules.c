#include "modules.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "settings.h"

typedef struct {
  int64_t id;
  char *path;
} known_module;

static const struct link_map *module_at(uintptr_t address) {
  Dl_info symbol;
  struct link_map *module;
  return dladdr1((void *)address, &symbol, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

static const known_module *describe(stream *s, const struct link_map *module) {
  known_module *known =
      table_get(&s->modules, combine_keys(HANDLE_KEY(module), module->l_addr), sizeof *known);
  if (known && !known->path) {
    // The loader has no name for the executable itself.
    known->path = realpath(module->l_name[0] ? module->l_name : "/proc/self/exe", NULL);
    if (!known->path) return NULL;
    known->id = s->module_count++;
    trace_note(&s->file, NOTE_NAME, NULL, 0, known->path);
  }
  return known;
}

static void list_address(stream *s, uintptr_t address, const char *module, int64_t offset) {
  bool *is_listed = table_get(&s->listed_addresses, address, sizeof *is_listed);
  if (!is_listed || *is_listed || trace_has_stopped()) return;
  *is_listed = true;
  if (!s->address_list) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/addresses-%d.XXXXXX", settings.directory, settings.rank);
    s->address_list = mkostemp(path, O_CLOEXEC);
  }
  dprintf(s->address_list, "%s %016llx%c", module, (unsigned long long)offset, '\0');
}

void locate(stream *s, uintptr_t address, int64_t *module, int64_t *offset) {
  const struct link_map *found = module_at(address);
  const known_module *known = found ? describe(s, found) : NULL;
  *module = known ? known->id : WILDCARD;
  *offset = known ? (int64_t)(address - found->l_addr) : 0;
  if (known) list_address(s, address, known->path, *offset);
}

static bool is_named(const char *path, const char *const *patterns) {
  const char *slash = strrchr(path, '/');
  while (*patterns && fnmatch(*patterns, slash ? slash + 1 : path, 0)) patterns++;
  return *patterns;
}

bool is_inside_mpi(uintptr_t address) {
  static const char *const parts[] = {"mca_*.so", "libmca_*", "libopen-*", "libhcoll*", NULL};
  const struct link_map *module = module_at(address);
  return module && (module == module_at((uintptr_t)dlsym(RTLD_NEXT, "PMPI_Comm_rank")) ||
                    is_named(module->l_name, parts));
}

static int note_mpi(struct dl_phdr_info *module, size_t size, void *state) {
  static const char *const libraries[] = {"libmpi.so*", "libmpich.so*", "libmpi_abi.so*", NULL};
  const char **names = state;
  (void)size;
  if (is_named(module->dlpi_name, libraries)) names[names[0] != NULL] = module->dlpi_name;
  return 0;
}

bool find_rival_mpis(const char *names[2]) {
  names[0] = names[1] = NULL;
  dl_iterate_phdr(note_mpi, names);
  return names[1];
}
