// The program and its libraries, as they lie in memory. Nothing here waits for a running dlopen.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  // In the order of loading.
  int position;
  // Empty for the program.
  const char *path;
  uintptr_t start, end;
  // What the loader has added to the addresses in its file.
  uintptr_t base;
} module;

// Both give one without a path if there is none.
module module_at(const void *address);
module module_numbered(int position);

bool was_loaded_at_start(module loaded);

// The tracer asks this too, to leave the recorder's frames out of call paths.
bool reprise_is_recorders_code(uintptr_t address);
