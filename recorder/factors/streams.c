#include "streams.h"

#include <string.h>

#include "../library/notes.h"
#include "../run_places.h"
#include "aspects.h"
#include "callers.h"
#include "process_files.h"
#include "process_ids.h"
#include "threads.h"

enum { FIRST_CHUNK = 256, LARGEST_CHUNK = 1 << 20, MOST_SOURCES = 32 };

typedef struct {
  uint64_t key;
  channel used;
  bool is_cut;
  chunk *open_chunk;
  held_bytes held;
  int64_t last_held;
} stream;

// One channel as one library of this thread uses it.
typedef struct {
  unsigned library;
  stream values;
  // What varied calls get. Nothing is recorded in it.
  stream others;
  // The rest is for clocks. Marks are pairs of a reading's number and the thread's steps by then.
  stream marks;
  int64_t lead, readings, steps, held_steps, next_marked_reading, next_marked_steps;
  bool is_out_of_step;
} source;

static THREAD_LOCAL source sources[MOST_SOURCES];
static THREAD_LOCAL int source_count;
static THREAD_LOCAL unsigned calling_library;

// By how much each clock was last ahead of the real one, for those who have no held values.
static int64_t leads[CHANNEL_COUNT];

static bool has_forked;

static const struct {
  factor factor;
  nature nature;
} CHANNELS[] = {
#define CHANNEL(name, factor, nature, unit_ns) {factor, nature},
#include "channels.def"
#undef CHANNEL
};

bool factors_enter(const void *caller) {
  if (!recorder_enter()) return false;
  bool is_taken =
      places.records_factors && own_thread_key() && is_programs_call(caller, &calling_library);
  if (!is_taken) recorder_leave();
  return is_taken;
}

static stream open_stream(uint64_t key, channel used) {
  return (stream){.key = key, .used = used, .held = find_held_stream(key, used)};
}

// NULL if the thread has too many, which cuts the record.
static source *source_of(channel used) {
  bool is_clock = CHANNELS[used].factor == CLOCK;
  unsigned library = is_clock ? calling_library : 0;
  for (source *known = sources; known < sources + source_count; known++) {
    if (known->values.used == used && known->library == library) return known;
  }
  if (source_count == MOST_SOURCES) {
    flag_process(IS_CUT);
    return NULL;
  }
  uint64_t key = own_thread_key() + ((uint64_t)library << 8);
  sources[source_count] = (source){.library = library,
                                   .values = open_stream(key, used),
                                   .others = {.held = find_other_stream(key, used)},
                                   .marks = open_stream(key + ((uint64_t)used << 20), STEP_MARKS),
                                   .lead = __atomic_load_n(&leads[used], __ATOMIC_RELAXED)};
  return &sources[source_count++];
}

// NULL once the process's record is full.
static chunk *chunk_with_room(stream *own, size_t size) {
  chunk *last = own->open_chunk;
  if (own->is_cut) return NULL;
  if (last && last->room - last->used >= size) return last;
  size_t room = !last ? FIRST_CHUNK : last->room < LARGEST_CHUNK ? 4 * last->room : LARGEST_CHUNK;
  chunk *next = add_chunk(size > room ? size : room);
  own->is_cut = !next;
  if (!next) return NULL;
  next->key = own->key;
  next->channel = own->used;
  next->count = last ? last->count : 0;
  next->last = last ? last->last : 0;
  return own->open_chunk = next;
}

static void append(stream *own, int64_t number) {
  chunk *open = chunk_with_room(own, LONGEST_NUMBER);
  if (!open) return;
  open->used += put_number(open->bytes + open->used, zigzag(number - open->last));
  open->last = number;
  open->count++;
}

static bool next_held(stream *own, int64_t *number) {
  if (own->held.next == own->held.end) return false;
  uint64_t step = read_held_number(&own->held);
  *number = own->last_held += (int64_t)(step >> 1) ^ -(int64_t)(step & 1);
  return true;
}

static aspect aspect_of(const source *own) {
  static const aspect OF_FACTOR[] = {[CLOCK] = OTHER_CLOCK,
                                     [MACHINE] = OTHER_MACHINE,
                                     [RANDOM] = OTHER_RANDOM,
                                     [LISTING] = OTHER_LISTING};
  return OF_FACTOR[CHANNELS[own->values.used].factor];
}

// Both streams move on with each call, whichever gives the number.
static bool next_given(source *own, int64_t *number) {
  int64_t held = *number, other = *number;
  bool has_held = next_held(&own->values, &held), has_other = next_held(&own->others, &other);
  bool is_other = varies_call(aspect_of(own));
  *number = is_other ? other : held;
  return is_other ? has_other : has_held;
}

void record_number(channel used, int64_t number) {
  source *own = source_of(used);
  if (own) append(&own->values, number);
}

bool next_held_number(channel used, int64_t *number) {
  source *own = source_of(used);
  return own && next_given(own, number);
}

// A program that the clock steers takes another course under another clock. The held readings would
// then fall on the wrong calls, and a benchmark that finds a step to take 30 ns repeats it for
// hours. So each reading at which the thread has got further in MPI is marked, and from the first
// reading that is out of step with the held marks the clock runs by itself.
static bool is_in_step(source *own) {
  int64_t steps = count_mpi_steps();
  own->readings++;
  if (steps != own->steps) {
    append(&own->marks, own->readings);
    append(&own->marks, own->steps = steps);
  }
  if (own->next_marked_reading < own->readings &&
      !(next_held(&own->marks, &own->next_marked_reading) &&
        next_held(&own->marks, &own->next_marked_steps))) {
    own->next_marked_reading = INT64_MAX;
  }
  if (own->next_marked_reading == own->readings) own->held_steps = own->next_marked_steps;
  own->is_out_of_step |= steps != own->held_steps;
  return !own->is_out_of_step;
}

int64_t take_number(channel used, int64_t real) {
  source *own = source_of(used);
  if (!own) return real + __atomic_load_n(&leads[used], __ATOMIC_RELAXED);
  int64_t given = real + own->lead;
  if (CHANNELS[used].factor != CLOCK) {
    next_given(own, &given);
  } else if (is_in_step(own) && next_given(own, &given)) {
    __atomic_store_n(&leads[used], own->lead = given - real, __ATOMIC_RELAXED);
  }
  append(&own->values, given);
  if (has_forked || CHANNELS[used].nature != DATE) note_more_than_start();
  return given;
}

// Moves on by as many as there are, and puts them into `bytes` unless that is NULL.
static void pass_bytes(held_bytes *held, void *bytes, size_t size) {
  size_t left = held->end - held->next, given = size < left ? size : left;
  if (!given) return;
  if (bytes) memcpy(bytes, held->next, given);
  held->next += given;
}

void take_bytes(channel used, void *bytes, size_t size) {
  source *own = source_of(used);
  if (!own) return;
  bool is_other = varies_call(aspect_of(own));
  pass_bytes(&own->values.held, is_other ? NULL : bytes, size);
  pass_bytes(&own->others.held, is_other ? bytes : NULL, size);
  note_more_than_start();
  chunk *open = chunk_with_room(&own->values, size);
  if (!open) return;
  memcpy(open->bytes + open->used, bytes, size);
  open->used += size;
  open->count += size;
}

unsigned factors_before_fork(const void *caller) {
  static unsigned forks;
  if (!factors_enter(caller)) return 0;
  name_process();
  has_forked = true;
  recorder_leave();
  return __atomic_add_fetch(&forks, 1, __ATOMIC_RELAXED);
}

void factors_in_child(unsigned number) {
  source_count = 0;
  forget_calls();
  forget_process_id();
  become_child(number);
  become_only_thread(number > 0);
}
