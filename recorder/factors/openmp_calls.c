// Stands in for the calls that compilers make of OpenMP's directives: GCC's GOMP_ functions, and
// the __kmpc_ functions of LLVM and Intel. A watched instance of a region runs its body through a
// function of the recorder. All others go straight to the runtime.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../library/wrapper.h"
#include "modules.h"
#include "openmp_runtime.h"
#include "regions.h"
#include "streams.h"

int omp_get_num_threads(void);
int omp_get_thread_num(void);
int __kmpc_global_thread_num(void *location);
void __kmpc_push_num_threads(void *location, int thread, int threads);

typedef struct {
  void *body, *data;
  // How many words `data` has, where the body takes them as its arguments.
  int words;
  team_order order;
} instance;

typedef struct {
  const instance *of;
  team_member member;
} participant;

// NULL outside a watched instance, and in whatever is nested in one.
static THREAD_LOCAL participant *current;

static participant *replace_current(participant *next) {
  participant *earlier = current;
  current = next;
  return earlier;
}

static void join_team(participant *own, const instance *started) {
  *own = (participant){started,
                       {.order = started->order,
                        .thread = OPENMP(omp_get_thread_num, started->body)(),
                        .threads = OPENMP(omp_get_num_threads, started->body)()}};
  current = own;
  start_stretch(&own->member);
}

static void leave_team(participant *own) {
  end_stretch(&own->member);
  current = NULL;
}

// A team within a watched one is not watched, since the delays of the two would add up.
static bool is_in_watched_team(void) {
  return current && current->member.threads > 1;
}

// A body may end in a jump to the runtime, which makes the recorder seem to be the caller.
static const void *calling_code(const void *caller) {
  return current && reprise_is_recorders_code((uintptr_t)caller) ? current->of->body : caller;
}

// The runtime may run tasks at a barrier, or call another of these wrappers.
#define WRAP_BARRIER(name, parameters, arguments)                \
  EXPORTED void name parameters {                                \
    __typeof__(name) *real = OPENMP(name, calling_code(CALLER)); \
    participant *own = replace_current(NULL);                    \
    if (own) end_stretch(&own->member);                          \
    real arguments;                                              \
    current = own;                                               \
    if (own) start_stretch(&own->member);                        \
  }
WRAP_BARRIER(GOMP_barrier, (void), ())
WRAP_BARRIER(GOMP_loop_end, (void), ())
WRAP_BARRIER(GOMP_sections_end, (void), ())
WRAP_BARRIER(__kmpc_barrier, (void *location, int thread), (location, thread))

#define WRAP_CRITICAL(name, parameters, arguments) \
  EXPORTED void name parameters {                  \
    if (current) take_place(&current->member);     \
    OPENMP(name, CALLER) arguments;                \
  }
WRAP_CRITICAL(GOMP_critical_start, (void), ())
WRAP_CRITICAL(GOMP_critical_name_start, (void **lock), (lock))
WRAP_CRITICAL(__kmpc_critical, (void *location, int thread, void *lock), (location, thread, lock))

static void run_gnu_body(void *started) {
  participant own;
  join_team(&own, started);
  ((void (*)(void *))own.of->body)(own.of->data);
  leave_team(&own);
}

#define SPREAD(...) __VA_ARGS__

// A false `if` clause asks for one thread, and such instances must not use up the watched ones.
#define WRAP_GNU_REGION(name, parameters, arguments)                                               \
  EXPORTED void name(void *body, void *data, unsigned threads, SPREAD parameters) {                \
    __typeof__(name) *real = OPENMP(name, body);                                                   \
    instance_plan plan = plan_instance(body, CALLER, threads != 1 && !is_in_watched_team());       \
    instance started = {.body = body, .data = data, .order = plan.order};                          \
    participant *outer = replace_current(NULL);                                                    \
    real(plan.order.recorded ? (void *)run_gnu_body : body, plan.order.recorded ? &started : data, \
         plan.gets_one_thread ? 1 : threads, SPREAD arguments);                                    \
    current = outer;                                                                               \
  }
WRAP_GNU_REGION(GOMP_parallel, (unsigned flags), (flags))
WRAP_GNU_REGION(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))

#define WRAP_CHUNKED_LOOP(schedule)                                              \
  WRAP_GNU_REGION(GOMP_parallel_loop_##schedule,                                 \
                  (long start, long end, long step, long chunk, unsigned flags), \
                  (start, end, step, chunk, flags))
WRAP_CHUNKED_LOOP(static)
WRAP_CHUNKED_LOOP(dynamic)
WRAP_CHUNKED_LOOP(guided)
WRAP_CHUNKED_LOOP(nonmonotonic_dynamic)
WRAP_CHUNKED_LOOP(nonmonotonic_guided)

#define WRAP_LOOP(schedule)                      \
  WRAP_GNU_REGION(GOMP_parallel_loop_##schedule, \
                  (long start, long end, long step, unsigned flags), (start, end, step, flags))
WRAP_LOOP(runtime)
WRAP_LOOP(nonmonotonic_runtime)
WRAP_LOOP(maybe_nonmonotonic_runtime)

// LLVM passes a word for each variable that a region shares. C cannot make a call with a number of
// arguments that it learns at run time, but a function ignores those that it does not expect.
enum { FEW_WORDS = 16, MOST_WORDS = 1024 };
#define WORDS_4(at) (at)[0], (at)[1], (at)[2], (at)[3]
#define WORDS_16(at) WORDS_4(at), WORDS_4(at + 4), WORDS_4(at + 8), WORDS_4(at + 12)
#define WORDS_64(at) WORDS_16(at), WORDS_16(at + 16), WORDS_16(at + 32), WORDS_16(at + 48)
#define WORDS_256(at) WORDS_64(at), WORDS_64(at + 64), WORDS_64(at + 128), WORDS_64(at + 192)
#define WORDS_1024(at) WORDS_256(at), WORDS_256(at + 256), WORDS_256(at + 512), WORDS_256(at + 768)

static int padded(int words) {
  return words <= FEW_WORDS ? FEW_WORDS : MOST_WORDS;
}

// Linux passes integers and pointers alike to variadic functions and to others.
static void call_with_words(void *function, void **words, int count) {
  void (*call)(void *, ...) = function;
  if (padded(count) == FEW_WORDS) {
    call(WORDS_16(words));
  } else {
    call(WORDS_1024(words));
  }
}

// The words that come before the shared variables, for the runtime and for a body.
enum { WORDS_OF_FORK = 3, WORDS_OF_BODY = 2 };

static void run_llvm_body(int *global_thread, int *thread, const instance *started) {
  int count = WORDS_OF_BODY + started->words;
  void *words[padded(count)];
  words[0] = global_thread;
  words[1] = thread;
  memcpy(words + WORDS_OF_BODY, started->data, started->words * sizeof *words);
  participant own;
  join_team(&own, started);
  call_with_words(started->body, words, count);
  leave_team(&own);
}

EXPORTED void __kmpc_fork_call(void *location, int shared, void *body, ...) {
  int count = WORDS_OF_FORK + shared;
  if (count > MOST_WORDS) {
    dprintf(STDERR_FILENO, "reprise: a parallel region shares %d variables, and %d is the limit\n",
            shared, MOST_WORDS - WORDS_OF_FORK);
    abort();
  }
  void *words[padded(count)];
  words[0] = location;
  words[1] = (void *)(intptr_t)shared;
  words[2] = body;
  va_list rest;
  va_start(rest, body);
  for (int i = WORDS_OF_FORK; i < count; i++) words[i] = va_arg(rest, void *);
  va_end(rest);

  __typeof__(__kmpc_fork_call) *real = OPENMP(__kmpc_fork_call, body);
  instance_plan plan = plan_instance(body, CALLER, !is_in_watched_team());
  if (plan.gets_one_thread) {
    int thread = OPENMP(__kmpc_global_thread_num, body)(location);
    OPENMP(__kmpc_push_num_threads, body)(location, thread, 1);
  }
  participant *outer = replace_current(NULL);
  if (plan.order.recorded) {
    real(location, 1, run_llvm_body, &(instance){body, words + WORDS_OF_FORK, shared, plan.order});
  } else {
    call_with_words(real, words, count);
  }
  current = outer;
}
