// For the functions that stand in for the C library's.
#pragma once

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

// Looks a function up in the libraries after this one, once.
void *next_function(void **known, const char *name);

// The same for a function that the C library has in several versions. Before glibc 2.36 the next
// one is the oldest, which ignores newer flags, while programs are linked to the newest.
void *newest_function(void **known, const char *name);

#define FOUND_BY(find, name)                 \
  ({                                         \
    static void *known;                      \
    (__typeof__(name) *)find(&known, #name); \
  })

// The function that the wrapper of this name stands in for.
#define REAL(name) FOUND_BY(next_function, name)
#define NEWEST(name) FOUND_BY(newest_function, name)

// The C library's streams call no read or write that a preload could wrap, but take their functions
// from tables. This puts a wrapper in the place of one.
bool replace_in_stdio(void *function, void *wrapper);
