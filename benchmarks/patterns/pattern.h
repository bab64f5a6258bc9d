// What the four patterns share. Each program defines run_iteration; pattern.c holds main.
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A number from 0 to 1, kept in billionths because 0.29 * 100 is below 29 in binary.
typedef struct {
  int64_t billionths;
} share;

typedef struct {
  int rank, size;
  int message_size;
  // Never changed, so all sends may share it.
  const char *payload;
  uint64_t seed;
  int grid[3];
  share topology;
  bool interleaved;
} settings;

typedef struct {
  share level;
  int level_index;
  int number;
  // This iteration alone uses `tag` and `tag + 1` within its level.
  int tag;
} iteration;

typedef struct {
  uint64_t state;
} random_stream;

void run_iteration(const settings *s, const iteration *it);

// The share of `count`, rounded down.
int share_of(share part, int count);

// Zeroed memory. Aborts the run when there is none.
void *allocate(size_t count, size_t size);

void wait_for_sends(int count, MPI_Request *sends);

// The same numbers for a rank in every run and iteration.
random_stream fixed_stream(const settings *s);

// Numbers of this rank's own for this run, level and iteration.
random_stream fresh_stream(const settings *s, const iteration *it);
void shuffle(random_stream *stream, int *values, int count);
