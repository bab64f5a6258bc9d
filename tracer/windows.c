#include "windows.h"

#include <stdlib.h>
#include <string.h>

#include "communicators.h"
#include "crc32c.h"
#include "settings.h"
#include "world.h"

// The blocks of a datatype with gaps are found by unpacking into this much memory at most.
enum { WIDEST_SCATTERED_ACCESS = 16 << 20 };

static table ids;

static int64_t record_call(call *c, MPI_Win window, int kind, int peer, int64_t place,
                           int64_t shift, int64_t bytes) {
  const int64_t *id = table_find(&ids, HANDLE_KEY(window));
  if (!is_known(c, (envelope){.communicator = id ? *id : COMMUNICATOR_UNKNOWN})) return 0;
  if (!c->written) record_plain(c, OP_CALL);
  int64_t number = next_number(c->stream);
  trace_note(&c->stream->file, NOTE_WINDOW_CALL, (int64_t[]){*id, peer, kind, bytes, place, shift},
             6, NULL);
  return number;
}

void window_created(call *c, MPI_Win window, MPI_Comm comm, int64_t unit) {
  int64_t *id = table_get(&ids, HANDLE_KEY(window), sizeof *id);
  if (id) *id = describe_communicator(c, comm, comm);
  record_call(c, window, WINDOW_CREATE, WILDCARD, 0, 0, unit);
}

void record_epoch(call *c, MPI_Win window, enum window_call kind, int peer) {
  if (peer != MPI_PROC_NULL)
    record_call(c, window, kind, peer == EVERY_TARGET ? WILDCARD : peer, 0, 0, 0);
}

void record_group_epoch(call *c, MPI_Win window, enum window_call kind, MPI_Group group) {
  MPI_Group all;
  int size, peer;
  PMPI_Win_get_group(window, &all);
  PMPI_Group_size(group, &size);
  for (int member = 0; member < size; member++) {
    PMPI_Group_translate_ranks(group, 1, &member, all, &peer);
    record_epoch(c, window, kind, peer);
  }
  PMPI_Group_free(&all);
}

// Returns the number of the first block's record.
static int64_t record_blocks(call *c, MPI_Win window, int kind, window_range range,
                             int64_t first_byte, int64_t width, int64_t bytes) {
  char *marks = width <= WIDEST_SCATTERED_ACCESS ? calloc(1, (size_t)(width + bytes)) : NULL;
  if (!marks) {
    c->written = false;
    call_fold(c, FOLD_ONE_SIDED);
    return 0;
  }
  PMPI_Unpack(memset(marks + width, 1, (size_t)bytes), (int)bytes, &(int){0},
              (void *)((uintptr_t)marks - (uintptr_t)first_byte), (int)range.count, range.type,
              lone_communicator());
  int64_t first = 0;
  for (int64_t start = 0, end; start < width; start = end) {
    for (end = start + 1; end < width && marks[end] == marks[start];) end++;
    int64_t number = marks[start] ? record_call(c, window, kind, range.target, range.place,
                                                first_byte + start, end - start)
                                  : 0;
    if (!first) first = number;
  }
  free(marks);
  return first;
}

message record_access(call *c, MPI_Win window, int kind, buffer given, window_range range) {
  int64_t bytes = range.target == MPI_PROC_NULL ? 0 : payload_bytes(range.count, range.type);
  if (!bytes) return NO_MESSAGE;
  MPI_Count lower_bound, extent, first_byte, true_extent;
  PMPI_Type_get_extent_x(range.type, &lower_bound, &extent);
  PMPI_Type_get_true_extent_x(range.type, &first_byte, &true_extent);
  int64_t width = (range.count - 1) * extent + true_extent;
  // An access is no event, so the digest has to tell where it went too.
  uint32_t digest = add_buffer(0, given);
  record_plain(c, OP_CALL);
  if (settings.values)
    record_digest(c, NOTE_SENT_DIGEST,
                  digest_bytes(digest, (int64_t[]){range.target, bytes}, 16) | 1);
  int64_t number = width == bytes
                       ? record_call(c, window, kind, range.target, range.place, first_byte, bytes)
                       : record_blocks(c, window, kind, range, first_byte,
                                       extent < 0 ? INT64_MAX : width, bytes);
  // Its completion is recorded as a collective's is.
  return number ? (message){.kind = OP_COLLECTIVE, .number = number} : NO_MESSAGE;
}

// Only a named type is known to hold whole numbers.
static bool is_whole(MPI_Datatype type) {
  const MPI_Datatype whole[] = {MPI_INT,           MPI_UNSIGNED,       MPI_LONG,
                                MPI_UNSIGNED_LONG, MPI_LONG_LONG,      MPI_UNSIGNED_LONG_LONG,
                                MPI_SHORT,         MPI_UNSIGNED_SHORT, MPI_SIGNED_CHAR,
                                MPI_UNSIGNED_CHAR, MPI_INT32_T,        MPI_UINT32_T,
                                MPI_INT64_T,       MPI_UINT64_T,       MPI_AINT,
                                MPI_INTEGER,       MPI_INTEGER8};
  for (size_t i = 0; i < sizeof whole / sizeof *whole; i++) {
    if (type == whole[i]) return true;
  }
  return false;
}

int kind_of_accumulation(MPI_Op op, MPI_Datatype type) {
  const MPI_Op commuting[] = {MPI_SUM,  MPI_PROD, MPI_MAX, MPI_MIN,  MPI_LAND,   MPI_LOR,
                              MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
  bool rounds = (op == MPI_SUM || op == MPI_PROD) && !is_whole(type);
  for (int i = 0; !rounds && i < (int)(sizeof commuting / sizeof *commuting); i++) {
    if (op == commuting[i]) return WINDOW_COMMUTING + i;
  }
  return WINDOW_ATOMIC_UPDATE;
}
