// MPI 4's calls on three ranks. Open MPI 5 has many of them, though it says 3.1.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define INT 1, MPI_INT
#define ANY MPI_ANY_SOURCE
#define IGNORED MPI_STATUS_IGNORE

static int rank, run;
static MPI_Comm comm;

// Rank 2 is late, so its message comes second unless it is made to come first.
static void send_to_rank_0(void) {
  MPI_Barrier(comm);
  if (rank == 2) usleep(200000);
  if (rank > 0) MPI_Send(&rank, INT, 0, 0, comm);
}

static void exchange(void) {
  send_to_rank_0();
  for (int turn = 0, value = 0; rank == 0 && turn < 2; turn++) {
    MPI_Request request;
    MPI_Isendrecv_replace(&value, INT, turn + 1, 1, ANY, 0, comm, &request);  // exchange
    MPI_Wait(&request, IGNORED);
    printf("%d\n", value);
  }
  if (rank > 0) MPI_Recv(&(int){0}, INT, 0, 1, comm, IGNORED);
}

static void receive(void) {
  send_to_rank_0();
  for (int turn = 0, value; rank == 0 && turn < 2; turn++) {
#if MPI_VERSION >= 4
    MPI_Recv_c(&value, INT, ANY, 0, comm, IGNORED);  // receive
#else
    MPI_Recv(&value, INT, ANY, 0, comm, IGNORED);  // receive
#endif
    printf("%d\n", value);
  }
}

// Only the persistent barrier keeps these two wildcards from racing.
static void persistent(void) {
  int sum, value;
  MPI_Request barrier, reduction;
  MPI_Barrier_init(comm, MPI_INFO_NULL, &barrier);
  MPI_Allreduce_init(&value, &sum, INT, MPI_SUM, comm, MPI_INFO_NULL, &reduction);
  for (int turn = 1; turn < 3; turn++) {
    if (rank == turn) MPI_Send(&rank, INT, 0, 0, comm);
    if (rank == 0) MPI_Recv(&value, INT, ANY, 0, comm, IGNORED);
    value = turn;
    MPI_Start(&barrier);
    MPI_Wait(&barrier, IGNORED);
    MPI_Start(&reduction);
    MPI_Wait(&reduction, IGNORED);
  }
  MPI_Request_free(&barrier);
  MPI_Request_free(&reduction);
}

// On two ranks, as Open MPI hangs unless all take part. The last value is the run's own.
static void partitioned(void) {
  int parts[2];
  MPI_Request request;
  if (rank == 0) MPI_Precv_init(parts, 2, INT, 1, 0, comm, MPI_INFO_NULL, &request);
  if (rank == 1) MPI_Psend_init(parts, 2, INT, 0, 0, comm, MPI_INFO_NULL, &request);
  for (int turn = 0; turn < 2; turn++) {
    MPI_Start(&request);  // partitions
    if (rank == 1) {
      parts[0] = parts[1] = turn * run;
      MPI_Pready_range(0, 1, request);
    }
    MPI_Wait(&request, IGNORED);
  }
  MPI_Request_free(&request);
}

#if MPI_VERSION > 4
static void observe(void) {
  int values[2], index, done = 0;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  send_to_rank_0();
  if (rank > 0) return;
  for (int i = 0; i < 2; i++) MPI_Irecv(&values[i], INT, i + 1, 0, comm, &requests[i]);
  while (!done) MPI_Request_get_status_any(2, requests, &index, &done, IGNORED);  // observe
  printf("%d\n", index);
  for (done = 0; !done;) MPI_Request_get_status_all(2, requests, &done, statuses);
  MPI_Waitall(2, requests, statuses);
}
#endif

static void in_session(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_rank(comm, &rank);
  receive();
  MPI_Group_free(&group);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}

int main(int argc, char **argv) {
  run = atoi(argv[2]);
  if (!strcmp(argv[1], "session")) {
    in_session();
    return 0;
  }
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_idup_with_info(MPI_COMM_WORLD, MPI_INFO_NULL, &comm, &request);
  MPI_Wait(&request, IGNORED);
  MPI_Comm_rank(comm, &rank);
  if (!strcmp(argv[1], "exchange")) exchange();
  if (!strcmp(argv[1], "persistent")) persistent();
  if (!strcmp(argv[1], "partitioned")) partitioned();
#if MPI_VERSION > 4
  if (!strcmp(argv[1], "observe")) observe();
#endif
  return MPI_Finalize();
}
#endif
