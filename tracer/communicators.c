#include "communicators.h"

#include <stdlib.h>

#include "gaps.h"
#include "table.h"
#include "trace_file.h"

static table ids = TABLE_OF(int64_t);
static int64_t next_id = COMMUNICATOR_SELF + 1;

static int64_t find_id(MPI_Comm comm) {
  if (comm == MPI_COMM_WORLD) return COMMUNICATOR_WORLD;
  if (comm == MPI_COMM_SELF) return COMMUNICATOR_SELF;
  const int64_t *id = table_find(&ids, HANDLE_KEY(comm));
  return id ? *id : COMMUNICATOR_UNKNOWN;
}

int64_t communicator_id(const call *c, MPI_Comm comm) {
  int64_t id = find_id(comm);
  if (id == COMMUNICATOR_UNKNOWN) gap_report(GAP_UNKNOWN_COMMUNICATOR, c->function);
  return id;
}

// Group calls are local, so this sends nothing. Returns false if a member is outside the world.
static bool find_world_ranks(MPI_Comm comm, int size, int *own_ranks, int *world_ranks) {
  MPI_Group group, world;
  PMPI_Comm_group(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  for (int i = 0; i < size; i++) own_ranks[i] = i;
  PMPI_Group_translate_ranks(group, size, own_ranks, world, world_ranks);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  for (int i = 0; i < size; i++) {
    if (world_ranks[i] == MPI_UNDEFINED) return false;
  }
  return true;
}

// Writes (first, stride, count) for each stretch of evenly spaced ranks; returns how many.
static int64_t find_stretches(const int *ranks, int size, int64_t *out) {
  int64_t stretches = 0;
  for (int first = 0, end; first < size; first = end, stretches++) {
    int stride = first + 1 < size ? ranks[first + 1] - ranks[first] : 0;
    for (end = first + 1; end < size && ranks[end] - ranks[end - 1] == stride;) end++;
    *out++ = ranks[first];
    *out++ = stride;
    *out++ = end - first;
  }
  return stretches;
}

static void describe(MPI_Comm parent, MPI_Comm created, MPI_Comm same_members) {
  if (created == MPI_COMM_NULL) return;
  table_remove(&ids, HANDLE_KEY(created));
  int is_inter, size;
  PMPI_Comm_test_inter(same_members, &is_inter);
  if (is_inter) return;
  PMPI_Comm_size(same_members, &size);

  int *ranks = calloc(2 * (size_t)size, sizeof *ranks);
  int64_t *numbers = calloc(2 + 3 * (size_t)size, sizeof *numbers);
  if (!ranks || !numbers) {
    trace_cut_short("out of memory");
  } else if (find_world_ranks(same_members, size, ranks + size, ranks)) {
    numbers[0] = find_id(parent);
    numbers[1] = find_stretches(ranks, size, numbers + 2);
    trace_note(NOTE_COMMUNICATOR, numbers, 2 + 3 * (size_t)numbers[1], NULL);
    table_put(&ids, HANDLE_KEY(created), &next_id);
    next_id++;
  }
  free(ranks);
  free(numbers);
}

#define CONSTRUCTOR(name, parameters, arguments, same_members)             \
  int MPI_##name parameters {                                              \
    call c = BEGIN_CALL();                                                 \
    call_allow_nesting(&c);                                                \
    int result = PMPI_##name arguments;                                    \
    if (call_returned(&c, result)) describe(comm, *created, same_members); \
    return call_end(&c, result);                                           \
  }

#define DESTRUCTOR(name)                                                \
  int MPI_##name(MPI_Comm *comm) {                                      \
    call c = BEGIN_CALL();                                              \
    call_allow_nesting(&c);                                             \
    MPI_Comm freed = *comm;                                             \
    int result = PMPI_##name(comm);                                     \
    call_returned(&c, result);                                          \
    if (calls_are_traced_here()) table_remove(&ids, HANDLE_KEY(freed)); \
    return call_end(&c, result);                                        \
  }

// clang-format off
CONSTRUCTOR(Comm_dup, (MPI_Comm comm, MPI_Comm* created), (comm, created), *created)
CONSTRUCTOR(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* created),
            (comm, info, created), *created)
// The new handle may not be used before the request completes.
CONSTRUCTOR(Comm_idup, (MPI_Comm comm, MPI_Comm* created, MPI_Request* request),
            (comm, created, request), comm)
CONSTRUCTOR(Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm* created),
            (comm, color, key, created), *created)
CONSTRUCTOR(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* created),
            (comm, type, key, info, created), *created)
CONSTRUCTOR(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* created),
            (comm, group, created), *created)
CONSTRUCTOR(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* created),
            (comm, group, tag, created), *created)
CONSTRUCTOR(Intercomm_merge, (MPI_Comm comm, int high, MPI_Comm* created),
            (comm, high, created), *created)
CONSTRUCTOR(Cart_create,
            (MPI_Comm comm, int count, const int sizes[], const int periods[], int reorder,
             MPI_Comm* created),
            (comm, count, sizes, periods, reorder, created), *created)
CONSTRUCTOR(Cart_sub, (MPI_Comm comm, const int kept[], MPI_Comm* created),
            (comm, kept, created), *created)
CONSTRUCTOR(Graph_create,
            (MPI_Comm comm, int count, const int index[], const int edges[], int reorder,
             MPI_Comm* created),
            (comm, count, index, edges, reorder, created), *created)
CONSTRUCTOR(Dist_graph_create,
            (MPI_Comm comm, int count, const int sources[], const int degrees[],
             const int targets[], const int weights[], MPI_Info info, int reorder,
             MPI_Comm* created),
            (comm, count, sources, degrees, targets, weights, info, reorder, created), *created)
CONSTRUCTOR(Dist_graph_create_adjacent,
            (MPI_Comm comm, int in, const int sources[], const int source_weights[], int out,
             const int targets[], const int target_weights[], MPI_Info info, int reorder,
             MPI_Comm* created),
            (comm, in, sources, source_weights, out, targets, target_weights, info, reorder,
             created), *created)
DESTRUCTOR(Comm_free)
DESTRUCTOR(Comm_disconnect)
// clang-format on
