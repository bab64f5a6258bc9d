// Wrappers of the collectives. A non-blocking one is recorded where it is posted.
//
// The bytes are this rank's own share of the data. They are computed only from arguments that MPI
// reads on this rank, since the others may hold anything.
#include "communicators.h"
#include "messages.h"

static int rank_in(MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

static int size_of(MPI_Comm comm) {
  int size;
  PMPI_Comm_size(comm, &size);
  return size;
}

static int out_degree(MPI_Comm comm) {
  int topology, degree = 0, in_degree, weighted;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &degree);
    return 2 * degree;
  }
  if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, rank_in(comm), &degree);
  } else {
    PMPI_Dist_graph_neighbors_count(comm, &in_degree, &degree, &weighted);
  }
  return degree;
}

static int64_t sum_bytes(int peers, const int *counts, MPI_Datatype type) {
  int64_t total = 0;
  for (int i = 0; i < peers; i++) total += counts[i];
  return payload_bytes(total, type);
}

static int64_t sum_typed_bytes(int peers, const int *counts, const MPI_Datatype *types) {
  int64_t total = 0;
  for (int i = 0; i < peers; i++) total += payload_bytes(counts[i], types[i]);
  return total;
}

#define LIST(...) __VA_ARGS__

#define WRAPPER(name, parameters, arguments, root, bytes)                   \
  int MPI_##name parameters {                                               \
    call c = BEGIN_CALL();                                                  \
    int result = PMPI_##name arguments;                                     \
    if (call_returned(&c, result)) {                                        \
      int64_t id = communicator_id(&c, comm);                               \
      if (id != COMMUNICATOR_UNKNOWN) {                                     \
        record_envelope(&c, OP_COLLECTIVE, (envelope){id, root, 0, bytes}); \
      }                                                                     \
    }                                                                       \
    return call_end(&c, result);                                            \
  }

#define COLLECTIVE(blocking, immediate, parameters, arguments, root, bytes)                     \
  WRAPPER(blocking, parameters, arguments, root, bytes)                                         \
  WRAPPER(immediate, (LIST parameters, MPI_Request * request), (LIST arguments, request), root, \
          bytes)

// clang-format off
#define OUT const void* out, int out_count, MPI_Datatype out_type
#define OUT_V const void* out, const int out_counts[], const int out_at[], MPI_Datatype out_type
#define OUT_W(offset) \
  const void* out, const int out_counts[], const offset out_at[], const MPI_Datatype out_types[]
#define IN void* in, int in_count, MPI_Datatype in_type
#define IN_V void* in, const int in_counts[], const int in_at[], MPI_Datatype in_type
#define IN_W(offset) \
  void* in, const int in_counts[], const offset in_at[], const MPI_Datatype in_types[]
#define REDUCED const void* out, void* in, int count, MPI_Datatype type, MPI_Op op

#define OUT_ARGS out, out_count, out_type
#define OUT_V_ARGS out, out_counts, out_at, out_type
#define OUT_W_ARGS out, out_counts, out_at, out_types
#define IN_ARGS in, in_count, in_type
#define IN_V_ARGS in, in_counts, in_at, in_type
#define IN_W_ARGS in, in_counts, in_at, in_types
#define REDUCED_ARGS out, in, count, type, op

#define OUT_BYTES payload_bytes(out_count, out_type)
#define IN_BYTES payload_bytes(in_count, in_type)
#define REDUCED_BYTES payload_bytes(count, type)

COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), WILDCARD, 0)
COLLECTIVE(Bcast, Ibcast, (IN, int root, MPI_Comm comm), (IN_ARGS, root, comm), root, IN_BYTES)

COLLECTIVE(Gather, Igather, (OUT, IN, int root, MPI_Comm comm), (OUT_ARGS, IN_ARGS, root, comm),
           root, out == MPI_IN_PLACE ? IN_BYTES : OUT_BYTES)
COLLECTIVE(Gatherv, Igatherv, (OUT, IN_V, int root, MPI_Comm comm),
           (OUT_ARGS, IN_V_ARGS, root, comm),
           root, out == MPI_IN_PLACE ? payload_bytes(in_counts[root], in_type) : OUT_BYTES)
COLLECTIVE(Scatter, Iscatter, (OUT, IN, int root, MPI_Comm comm), (OUT_ARGS, IN_ARGS, root, comm),
           root, in == MPI_IN_PLACE ? OUT_BYTES : IN_BYTES)
COLLECTIVE(Scatterv, Iscatterv, (OUT_V, IN, int root, MPI_Comm comm),
           (OUT_V_ARGS, IN_ARGS, root, comm),
           root, in == MPI_IN_PLACE ? payload_bytes(out_counts[root], out_type) : IN_BYTES)

COLLECTIVE(Allgather, Iallgather, (OUT, IN, MPI_Comm comm), (OUT_ARGS, IN_ARGS, comm),
           WILDCARD, IN_BYTES)
COLLECTIVE(Allgatherv, Iallgatherv, (OUT, IN_V, MPI_Comm comm), (OUT_ARGS, IN_V_ARGS, comm),
           WILDCARD, payload_bytes(in_counts[rank_in(comm)], in_type))
COLLECTIVE(Alltoall, Ialltoall, (OUT, IN, MPI_Comm comm), (OUT_ARGS, IN_ARGS, comm),
           WILDCARD, size_of(comm) * IN_BYTES)
COLLECTIVE(Alltoallv, Ialltoallv, (OUT_V, IN_V, MPI_Comm comm), (OUT_V_ARGS, IN_V_ARGS, comm),
           WILDCARD, out == MPI_IN_PLACE ? sum_bytes(size_of(comm), in_counts, in_type)
                                         : sum_bytes(size_of(comm), out_counts, out_type))
COLLECTIVE(Alltoallw, Ialltoallw, (OUT_W(int), IN_W(int), MPI_Comm comm),
           (OUT_W_ARGS, IN_W_ARGS, comm),
           WILDCARD, out == MPI_IN_PLACE ? sum_typed_bytes(size_of(comm), in_counts, in_types)
                                         : sum_typed_bytes(size_of(comm), out_counts, out_types))

COLLECTIVE(Reduce, Ireduce, (REDUCED, int root, MPI_Comm comm), (REDUCED_ARGS, root, comm),
           root, REDUCED_BYTES)
COLLECTIVE(Allreduce, Iallreduce, (REDUCED, MPI_Comm comm), (REDUCED_ARGS, comm),
           WILDCARD, REDUCED_BYTES)
COLLECTIVE(Scan, Iscan, (REDUCED, MPI_Comm comm), (REDUCED_ARGS, comm), WILDCARD, REDUCED_BYTES)
COLLECTIVE(Exscan, Iexscan, (REDUCED, MPI_Comm comm), (REDUCED_ARGS, comm), WILDCARD, REDUCED_BYTES)
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (REDUCED, MPI_Comm comm),
           (REDUCED_ARGS, comm), WILDCARD, size_of(comm) * REDUCED_BYTES)
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void* out, void* in, const int counts[], MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (out, in, counts, type, op, comm), WILDCARD, sum_bytes(size_of(comm), counts, type))

COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, (OUT, IN, MPI_Comm comm),
           (OUT_ARGS, IN_ARGS, comm), WILDCARD, OUT_BYTES)
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, (OUT, IN_V, MPI_Comm comm),
           (OUT_ARGS, IN_V_ARGS, comm), WILDCARD, OUT_BYTES)
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, (OUT, IN, MPI_Comm comm),
           (OUT_ARGS, IN_ARGS, comm), WILDCARD, out_degree(comm) * OUT_BYTES)
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, (OUT_V, IN_V, MPI_Comm comm),
           (OUT_V_ARGS, IN_V_ARGS, comm),
           WILDCARD, sum_bytes(out_degree(comm), out_counts, out_type))
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw,
           (OUT_W(MPI_Aint), IN_W(MPI_Aint), MPI_Comm comm), (OUT_W_ARGS, IN_W_ARGS, comm),
           WILDCARD, sum_typed_bytes(out_degree(comm), out_counts, out_types))
// clang-format on
