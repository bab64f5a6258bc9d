// One rank's trace file. It is mapped, so what was committed outlives a crash.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool trace_open(const char *directory, int rank, int world_size, uint64_t epoch_ns);

// Returns room for a record of up to `size` bytes, or NULL once tracing has stopped.
uint8_t *trace_reserve(size_t size);
void trace_commit(const uint8_t *end);

// Stops tracing for good and lets the program go on.
void trace_cut_short(const char *cause);
void trace_close(void);

enum { MAX_NUMBER_SIZE = 10 };

static inline uint8_t *put_unsigned(uint8_t *at, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
  *at++ = (uint8_t)value;
  return at;
}

static inline uint8_t *put_signed(uint8_t *at, int64_t value) {
  return put_unsigned(at, ((uint64_t)value << 1) ^ (uint64_t)(value >> 63));
}

// Writes a whole record: the head byte, the signed numbers, then the text unless it is NULL.
void trace_note(int head, const int64_t *numbers, size_t count, const char *text);
