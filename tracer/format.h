// The trace format, as docs/formats.md describes it.
#pragma once

#include <stdint.h>

#define TRACE_MAGIC "RPRTRACE"
enum { TRACE_VERSION = 1 };

enum trace_state { TRACE_OPEN = 0, TRACE_CLOSED = 1, TRACE_AT_LIMIT = 2, TRACE_OUT_OF_ROOM = 3 };

// Little-endian on disk.
typedef struct {
  char magic[8];
  uint16_t version;
  uint16_t state;
  uint32_t rank;
  uint32_t world_size;
  uint32_t checksum;
  uint64_t body_length;
  uint64_t epoch_ns;
  uint32_t stream;
  uint32_t position;
} trace_header;

// Records that are no part of a call have a low nibble of zero. From NOTE_COMMUNICATOR on they
// are numbered, as operations are.
enum note {
  NOTE_MODULE = 0x10,
  NOTE_SITE = 0x20,
  NOTE_SKIP = 0x30,
  NOTE_NEW_THREAD = 0x40,
  NOTE_FOLDED = 0x50,
  NOTE_COMMUNICATOR = 0x60,
  NOTE_RESOLVED = 0x70,
  NOTE_SEND_CANCELLED = 0x80,
  NOTE_POST_CANCELLED = 0x90,
};

enum operation {
  OP_CALL = 1,
  OP_INIT = 2,
  OP_FINALIZE = 3,
  OP_SEND = 4,
  OP_POST = 5,
  OP_RECEIVED = 6,
  OP_PROBE = 7,
  OP_FOUND = 8,
  OP_COLLECTIVE = 9,
  OP_MISSED = 10,
  OP_ANSWERED = 11,
};

enum operation_flag { SAME_CALL = 0x10, NEW_COMMUNICATOR = 0x20, NEW_TAG = 0x40, NEW_BYTES = 0x80 };

// Why calls are only counted at their site. All but the first leave a gap in the trace.
enum fold {
  FOLD_FAILED_POLL,
  FOLD_ONE_SIDED,
  FOLD_SHARED_FILE_POINTER,
  FOLD_OTHER_WORLD,
  FOLD_UNKNOWN_COMMUNICATOR,
  FOLD_MPI_4,
  FOLD_FAILED_CALL,
  FOLD_REASONS,
};

enum { COMMUNICATOR_UNKNOWN = -1, COMMUNICATOR_WORLD = 0, COMMUNICATOR_SELF = 1 };

// Stands for any source, any tag, no root and no known module, whatever this MPI calls them.
enum { WILDCARD = -1 };
