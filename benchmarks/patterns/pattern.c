// Reads the settings and sweeps the levels, with a barrier before the first and after each.
//
// usage: PATTERN [iterations=N] [message_size=BYTES] [seed=N] [topology_nondeterminism=SHARE]
//                [grid=XxYxZ] [interleaved=true|false] LEVEL...
#include "pattern.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BILLION = 1000000000, TAGS_PER_ITERATION = 2 };

static void fail(const char *problem, const char *subject) {
  fprintf(stderr, "%s: %s\n", problem, subject);
  MPI_Abort(MPI_COMM_WORLD, 2);
  exit(2);
}

int share_of(share part, int count) {
  return (int)(part.billionths * count / BILLION);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size ? size : 1);
  if (!memory) fail("out of memory", "try a smaller message_size");
  return memory;
}

// With MPICH's headers, GCC takes MPI_STATUSES_IGNORE for an array that is too short.
void wait_for_sends(int count, MPI_Request *sends) {
  MPI_Status *statuses = allocate((size_t)count, sizeof(MPI_Status));
  MPI_Waitall(count, sends, statuses);
  free(statuses);
}

// SplitMix64 (Steele, Lea and Flood, 2014).
static uint64_t next_random(random_stream *stream) {
  uint64_t z = stream->state += 0x9E3779B97F4A7C15u;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
  return z ^ (z >> 31);
}

static random_stream branch(random_stream from, uint64_t key) {
  return (random_stream){next_random(&from) ^ key};
}

random_stream fixed_stream(const settings *s) {
  return branch((random_stream){0}, (uint64_t)s->rank);
}

random_stream fresh_stream(const settings *s, const iteration *it) {
  random_stream of_run = branch(fixed_stream(s), s->seed);
  return branch(branch(of_run, (uint64_t)it->level_index), (uint64_t)it->number);
}

void shuffle(random_stream *stream, int *values, int count) {
  for (int last = count - 1; last > 0; last--) {
    int other = (int)(next_random(stream) % (uint64_t)(last + 1));
    int kept = values[last];
    values[last] = values[other];
    values[other] = kept;
  }
}

// Rounding to the nearest billionth recovers any decimal of up to nine places exactly.
static share parse_share(const char *text) {
  char *end;
  double value = strtod(text, &end);
  if (end == text || *end || !(value >= 0 && value <= 1)) fail("not a number from 0 to 1", text);
  return (share){(int64_t)(value * BILLION + 0.5)};
}

static int parse_count(const char *text) {
  char *end;
  long value = strtol(text, &end, 10);
  if (end == text || *end || value < 0 || value > INT_MAX) fail("not a whole number", text);
  return (int)value;
}

static void read_setting(settings *s, int *iterations, const char *name, const char *value) {
  if (!strcmp(name, "iterations")) {
    *iterations = parse_count(value);
  } else if (!strcmp(name, "message_size")) {
    s->message_size = parse_count(value);
  } else if (!strcmp(name, "seed")) {
    s->seed = (uint64_t)parse_count(value);
  } else if (!strcmp(name, "topology_nondeterminism")) {
    s->topology = parse_share(value);
  } else if (!strcmp(name, "interleaved")) {
    s->interleaved = !strcmp(value, "true");
  } else if (strcmp(name, "grid")) {
    fail("unknown setting", name);
  } else if (sscanf(value, "%dx%dx%d", &s->grid[0], &s->grid[1], &s->grid[2]) != 3) {
    fail("not a grid such as 4x2x2", value);
  }
}

static void check_tag_range(int iterations) {
  int *largest_tag, found;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &found);
  if (found && iterations > *largest_tag / TAGS_PER_ITERATION) {
    fail("too many iterations", "this MPI library has too few tags");
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  settings s = {.message_size = 512, .topology = {BILLION / 2}, .interleaved = true};
  MPI_Comm_rank(MPI_COMM_WORLD, &s.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &s.size);

  int iterations = 1, first_level = 1;
  for (char *equals; first_level < argc && (equals = strchr(argv[first_level], '='));) {
    *equals = '\0';
    read_setting(&s, &iterations, argv[first_level++], equals + 1);
  }
  check_tag_range(iterations);
  MPI_Dims_create(s.size, 3, s.grid);
  char *payload = allocate(1, (size_t)s.message_size);
  s.payload = payload;

  MPI_Barrier(MPI_COMM_WORLD);
  for (int level = first_level; level < argc; level++) {
    iteration it = {.level = parse_share(argv[level]), .level_index = level - first_level};
    for (; it.number < iterations; it.number++, it.tag += TAGS_PER_ITERATION) {
      run_iteration(&s, &it);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  free(payload);
  return MPI_Finalize();
}
