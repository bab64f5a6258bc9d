#include "collectives.h"

#include "communicators.h"
#include "messages.h"

// On an intercommunicator the root's own group passes MPI_ROOT or MPI_PROC_NULL, both negative.
void record_collective(call *c, MPI_Comm comm, int root, int64_t bytes) {
  envelope e = {communicator_id(c, comm), root < 0 ? WILDCARD : root, 0, bytes};
  if (e.communicator != COMMUNICATOR_UNKNOWN) record_envelope(c, OP_COLLECTIVE, e, 0);
}

bool is_intracommunicator(MPI_Comm comm) {
  int is_inter;
  PMPI_Comm_test_inter(comm, &is_inter);
  return !is_inter;
}

int rank_in(MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size;
  PMPI_Comm_size(comm, &size);
  return size;
}

int out_degree(MPI_Comm comm) {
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

int64_t sum_bytes(int peers, const int *counts, MPI_Datatype type) {
  int64_t total = 0;
  for (int i = 0; i < peers; i++) total += counts[i];
  return payload_bytes(total, type);
}

int64_t sum_typed_bytes(int peers, const int *counts, const MPI_Datatype *types) {
  int64_t total = 0;
  for (int i = 0; i < peers; i++) total += payload_bytes(counts[i], types[i]);
  return total;
}
