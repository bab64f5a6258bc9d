// Stands in for Caliper as a preloaded PMPI tool. It counts barriers, and at MPI_Finalize exchanges
// messages of its own, more in some runs, and writes a report where CALI_CONFIG says.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <string>

static int barriers;
static bool is_started;

// As with GOTCHA, nothing is measured until this has been called.
extern "C" void cali_init() {
  is_started = true;
}

namespace cali {
__attribute__((noinline)) void flush() {
  MPI_Comm own;
  MPI_Comm_dup(MPI_COMM_WORLD, &own);
  int rank, token = 0;
  MPI_Comm_rank(own, &rank);
  for (int i = 0; i <= atoi(getenv("REPRISE_SEED")) % 7; i++) {
    MPI_Sendrecv_replace(&token, 1, MPI_INT, 1 - rank, 0, MPI_ANY_SOURCE, 0, own,
                         MPI_STATUS_IGNORE);
  }
  std::string config = getenv("CALI_CONFIG");
  size_t start = config.find("output=\"") + 8;
  if (rank != 0 || std::string(getenv("CALI_CHANNEL_FLUSH_ON_EXIT")) != "false") return;
  FILE *report = fopen((config.substr(start, config.size() - start - 1) + ".json").c_str(), "w");
  fprintf(report, "[{\"path\":\"MPI_Barrier\",\"mpi.rank\":0,\"count\":%d}]\n", barriers);
  fclose(report);
}
}  // namespace cali

int MPI_Barrier(MPI_Comm comm) {
  barriers++;
  return PMPI_Barrier(comm);
}

int MPI_Finalize() {
  if (is_started) cali::flush();
  return PMPI_Finalize();
}
