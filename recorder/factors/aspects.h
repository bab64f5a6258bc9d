// What a follow-up run varies, and at which of the program's calls.
//
// An *aspect* is one way in which a factor can be varied. Each thread counts its calls of each
// aspect, and a run varies those from one number on. It notes the call path of the first that it
// varies. So halving that number leads to the last call that matters, and no other is ever unwound.
// Calls whose origin is known already are left as they are, so that a search looks behind them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define ASPECT(name) name,
#include "aspects.def"
#undef ASPECT
  ASPECT_COUNT
} aspect;

// At the start of a process, inside the recorder.
void aspects_start(void);

// Whether this run varies any call of it. It may be asked anywhere, and is cheap.
bool is_varied(aspect which);

// Counts a call by this thread, and says whether it is varied. After factors_enter.
bool varies_call(aspect which);

// The same for calls that the caller numbers itself, from 0 on.
bool varies_call_numbered(aspect which, uint64_t number);

// In the child of a fork.
void forget_calls(void);
