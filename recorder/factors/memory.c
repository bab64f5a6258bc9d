#include "memory.h"

#include <alloca.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "../library/access.h"
#include "../library/notes.h"
#include "../library/wrapper.h"
#include "aspects.h"
#include "streams.h"

// As a double it is 2261634.5, as a float 12.08, and as an integer large and odd. As a pointer it
// leads nowhere. It is no NaN, since correct libraries multiply unset memory by zero.
enum { OTHER_FILLING = 0x41 };

// A program may reserve far more than it touches, so only the start of a block is filled. Zeroes
// reach as far as the C library reuses memory; beyond that the kernel provides them.
enum { MOST_VARIED_BYTES = 8 << 20, MOST_ZEROED_BYTES = 32 << 20, MOST_STACK_BYTES = 1 << 20 };

// Blocks usually lie at any multiple of 16, and those that the kernel provides just 16 past a page.
// Vectorised loops then start at another element.
enum { OTHER_ALIGNMENT = 64, SMALLEST_ALIGNED_BLOCK = 256, MALLOCS_ALIGNMENT = 16 };

static bool is_changed, has_aligned_blocks;
static size_t (*usable_size)(void *);
static THREAD_LOCAL unsigned blocks_moved;

void *__libc_malloc(size_t size);

// Looking a function up may itself allocate.
static void *next_malloc(size_t size) {
  static void *(*function)(size_t);
  static THREAD_LOCAL bool is_looking;
  if (function) return function(size);
  if (is_looking) return __libc_malloc(size);
  is_looking = true;
  function = REAL(malloc);
  is_looking = false;
  return function(size);
}

static bool are_of_one_library(void *a, void *b) {
  Dl_info of_a, of_b;
  return dladdr(a, &of_a) && dladdr(b, &of_b) && of_a.dli_fbase == of_b.dli_fbase;
}

void memory_start(void) {
  if (!is_varied(HEAP) && !is_varied(ADDRESSES) && !is_varied(ZEROED_MEMORY)) return;
  // A shell's thousands of allocations would only lengthen a search.
  if (is_shell()) return;
  // A program's own allocator may lack these, and the C library's knows nothing of its blocks.
  if (are_of_one_library(REAL(malloc), REAL(malloc_usable_size))) {
    usable_size = REAL(malloc_usable_size);
  }
  has_aligned_blocks = are_of_one_library(REAL(malloc), REAL(posix_memalign));
  is_changed = true;
}

static void *filled(void *block, size_t from, size_t size, const void *caller) {
  if (!block) return NULL;
  if (usable_size) size = usable_size(block);
  if (size <= from) return block;
  bool is_other = false;
  if (is_varied(HEAP) && factors_enter(caller)) {
    is_other = varies_call(HEAP);
    recorder_leave();
  }
  size_t most = is_other ? MOST_VARIED_BYTES : is_varied(ZEROED_MEMORY) ? MOST_ZEROED_BYTES : 0;
  memset((char *)block + from, is_other ? OTHER_FILLING : 0,
         size - from < most ? size - from : most);
  return block;
}

// Small blocks get other neighbours, by falling into other classes of size.
static void *at_other_address(size_t size) {
  void *block;
  if (size < SMALLEST_ALIGNED_BLOCK)
    return next_malloc(size + blocks_moved++ % 3 * MALLOCS_ALIGNMENT);
  bool is_aligned = has_aligned_blocks && !REAL(posix_memalign)(&block, OTHER_ALIGNMENT, size);
  return is_aligned ? block : next_malloc(size);
}

EXPORTED void *malloc(size_t size) {
  if (!is_changed) return next_malloc(size);
  return filled(is_varied(ADDRESSES) ? at_other_address(size) : next_malloc(size), 0, size, CALLER);
}

EXPORTED void *realloc(void *old, size_t size) {
  if (!is_changed || (old && !usable_size)) return REAL(realloc)(old, size);
  size_t kept = old ? usable_size(old) : 0;
  return filled(REAL(realloc)(old, size), kept, size, CALLER);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size) {
  if (!is_changed) return REAL(posix_memalign)(block, alignment, size);
  int error = REAL(posix_memalign)(block, alignment, size);
  if (!error) filled(*block, 0, size, CALLER);
  return error;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
  if (!is_changed) return REAL(aligned_alloc)(alignment, size);
  return filled(REAL(aligned_alloc)(alignment, size), 0, size, CALLER);
}

EXPORTED void *memalign(size_t alignment, size_t size) {
  if (!is_changed) return REAL(memalign)(alignment, size);
  return filled(REAL(memalign)(alignment, size), 0, size, CALLER);
}

// Half of what is left. That is nothing on a stack of the program's own, as a coroutine has.
static size_t fillable_stack(void) {
  pthread_attr_t attributes;
  void *lowest = NULL;
  size_t size = 0;
  if (!recorder_enter()) return 0;
  if (!pthread_getattr_np(pthread_self(), &attributes)) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  recorder_leave();
  size_t left = (uintptr_t)&attributes - (uintptr_t)lowest;
  return left > size ? 0 : left / 2 < MOST_STACK_BYTES ? left / 2 : MOST_STACK_BYTES;
}

void fill_fresh_stack(void) {
  if (!is_varied(STACK) && !is_varied(ZEROED_MEMORY)) return;
  size_t size = fillable_stack();
  void *fresh = memset(alloca(size), is_varied(STACK) ? OTHER_FILLING : 0, size);
  // The compiler would drop a filling that nobody reads.
  __asm__ volatile("" : : "r"(fresh) : "memory");
}

// The tracer calls this, since starting MPI leaves the stack full of other bytes.
EXPORTED void reprise_rank_has_started(void) {
  fill_fresh_stack();
}

typedef int main_function(int, char **, char **);
static main_function *programs_main;

// It ends in a jump, so that it shows in no call path.
static int main_on_filled_stack(int count, char **arguments, char **variables) {
  fill_fresh_stack();
  return programs_main(count, arguments, variables);
}

// On POWER the C library is given main in another way.
#ifndef __powerpc__
EXPORTED int __libc_start_main(main_function *main, int count, char **arguments, void *initialiser,
                               void *finaliser, void *loaders_finaliser, void *stack_end) {
  programs_main = main;
  bool fills = is_varied(STACK) || is_varied(ZEROED_MEMORY);
  return REAL(__libc_start_main)(fills ? main_on_filled_stack : main, count, arguments, initialiser,
                                 finaliser, loaders_finaliser, stack_end);
}
#endif
