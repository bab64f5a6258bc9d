// Finds the function of OpenMP's runtime that a piece of code would call without the recorder.
//
// That is not always the next one after the recorder's. A library that is loaded later may bring a
// runtime that only it sees, as Python's wheels do, and a process may have several of those. A team
// that one runtime starts is unknown to the others, so each library has to get its own.
#pragma once

typedef enum {
#define FUNCTION(name) OPENMP_##name,
#include "openmp_functions.def"
#undef FUNCTION
  OPENMP_FUNCTION_COUNT
} openmp_function;

// Ends the process if there is none, as the loader would have.
void *find_openmp_function(openmp_function wanted, const void *code);

// The function must have been declared.
#define OPENMP(name, code) ((__typeof__(name) *)find_openmp_function(OPENMP_##name, code))
