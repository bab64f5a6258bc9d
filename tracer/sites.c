#include "sites.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

#include "format.h"
#include "table.h"
#include "trace_file.h"

static table sites = TABLE_OF(site);
static table module_ids = TABLE_OF(int64_t);

static int64_t module_id(const struct link_map *module) {
  const int64_t *known = table_find(&module_ids, HANDLE_KEY(module));
  if (known) return *known;

  // The loader has no name for the executable itself.
  char executable[PATH_MAX] = "";
  if (!module->l_name[0] && readlink("/proc/self/exe", executable, sizeof executable - 1) < 0) {
    return WILDCARD;
  }
  trace_note(NOTE_MODULE, NULL, 0, module->l_name[0] ? module->l_name : executable);
  int64_t id = (int64_t)module_ids.count;
  table_put(&module_ids, HANDLE_KEY(module), &id);
  return id;
}

// Offsets are from the module's load address, so they are the same in every rank and run.
static void describe(const char *function, void *caller) {
  int64_t frames[] = {1, WILDCARD, (int64_t)(uintptr_t)caller};
  Dl_info symbol;
  struct link_map *module;
  if (dladdr1(caller, &symbol, (void **)&module, RTLD_DL_LINKMAP)) {
    frames[1] = module_id(module);
    frames[2] -= (int64_t)module->l_addr;
  }
  trace_note(NOTE_SITE, frames, 3, function);
}

site *site_of(const char *function, void *caller) {
  uint64_t key = HANDLE_KEY(caller) ^ HANDLE_KEY(function) * 0xD6E8FEB86659FD93u;
  site *known = table_find(&sites, key);
  if (known) return known;
  describe(function, caller);
  return table_put(&sites, key, &(site){.id = (int64_t)sites.count});
}

static void write_polls(void *value) {
  const site *s = value;
  if (!s->failed_polls) return;
  trace_note(NOTE_POLLS, (int64_t[]){s->id, s->failed_polls, s->polling_ns}, 3, NULL);
}

void sites_write_polls(void) {
  table_each(&sites, write_polls);
}
