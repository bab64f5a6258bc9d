// For the functions that stand in for the C library's.
#pragma once

#define EXPORTED __attribute__((visibility("default")))

// Looks a function up in the libraries after this one, once.
void *next_function(void **known, const char *name);

// The function that the wrapper of this name stands in for.
#define REAL(name)                                    \
  ({                                                  \
    static void *known;                               \
    (__typeof__(name) *)next_function(&known, #name); \
  })
