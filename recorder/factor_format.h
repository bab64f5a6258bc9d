// What a process takes from outside, as the recorder leaves it for the sealer. factors/streams.h
// gives the overview, and docs/formats.md describes what the sealer makes of it.
#pragma once

#include <stddef.h>
#include <stdint.h>

// In the attempt's folder. The first has a file for each process, which the sealer joins into the
// second. The third has a file for each process that is to get recorded values.
#define TAKEN_FOLDER "taken"
#define FACTORS_FILE "factors.bin"
#define HELD_FOLDER "held"

// In the folder of held values: what the run varies, and the values that it gets where it does.
#define ASPECTS_FILE ".aspects"
#define VARIED_FOLDER ".varied"

// In the attempt's folder, for the calls that it has varied.
#define CALLS_FOLDER "calls"

// The file that counts the starts of a program has this ending.
#define STARTS_ENDING ".starts"

enum { LARGEST_PROCESS_RECORD = 64 << 20, LONGEST_NUMBER = 10 };

// Factor.java and Channel.java have the same two lists.
typedef enum { CLOCK, MACHINE, RANDOM, LISTING } factor;
typedef enum {
  // Times since 1970, since the machine started, and since the process did.
  DATE,
  UPTIME,
  ELAPSED,
  // How much has been used, and how much is available.
  USED,
  AVAILABLE,
  BYTES,
  // Numbers that are never varied.
  MARKS
} nature;

typedef enum {
#define CHANNEL(name, factor, nature, unit_ns) name,
#include "factors/channels.def"
#undef CHANNEL
  CHANNEL_COUNT
} channel;

// A shell reads the date and its id as it starts, whatever its script does. Until it takes more, it
// is flagged as only starting.
enum {
  IS_RANK = 1,
  IS_CUT = 2,
  HAS_ASKED_FOR_ID = 4,
  IS_ONLY_STARTING = 8,
  STARTS_UNSEEN = 16,
  PRINTS_ERRORS = 32
};

// Above its flags a process has the most threads that it had at a time, or 0 if it started none.
enum { THREADS_SHIFT = 8 };

// Starts a process's file. Chunks follow, up to one without room.
typedef struct {
  uint32_t flags, process_id;
} process_head;

// A piece of a stream, whose key stands for its thread and library. A stream of numbers has the
// difference of each to the one before it. `count` and `last` cover the stream's earlier chunks
// too.
typedef struct {
  uint32_t room, used;
  uint64_t key, channel, count;
  int64_t last;
  uint8_t bytes[];
} chunk;

static inline uint64_t zigzag(int64_t number) {
  return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static inline size_t put_number(uint8_t *bytes, uint64_t number) {
  size_t length = 0;
  for (; number >= 0x80; number >>= 7) bytes[length++] = (uint8_t)(number | 0x80);
  bytes[length++] = (uint8_t)number;
  return length;
}
