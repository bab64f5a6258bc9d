// Exercises each family of traced calls on three ranks. Every message carries its sender's rank and
// count, and receivers log what really arrived, which is the truth that the graph is held against.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define ANY MPI_ANY_SOURCE
#define INT 1, MPI_INT

static int rank, next, previous, sent, stamps[100000];
static FILE *truth;

// The compiler must not see this constant: with MPICH it takes it for an array that is too short.
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;

static int *stamp(void) {
  stamps[sent] = rank * 1000000 + sent;
  return &stamps[sent++];
}

static void got(int value) {
  fprintf(truth, "%d\n", value);
}

static void receive(int from, int tag, MPI_Comm comm) {
  int value;
  MPI_Recv(&value, INT, from, tag, comm, MPI_STATUS_IGNORE);
  got(value);
}

static void modes(void) {
  static char buffer[4096];
  int in[8];
  MPI_Request receives[8], sends[4];
  MPI_Buffer_attach(buffer, sizeof buffer);
  for (int i = 0; i < 8; i++) MPI_Irecv(&in[i], INT, ANY, MPI_ANY_TAG, WORLD, &receives[i]);
  MPI_Barrier(WORLD);
  MPI_Send(stamp(), INT, next, 0, WORLD);
  MPI_Bsend(stamp(), INT, previous, 0, WORLD);
  MPI_Ssend(stamp(), INT, next, 1, WORLD);
  MPI_Rsend(stamp(), INT, previous, 0, WORLD);
  MPI_Isend(stamp(), INT, next, 0, WORLD, &sends[0]);
  MPI_Ibsend(stamp(), INT, previous, 1, WORLD, &sends[1]);
  MPI_Issend(stamp(), INT, next, 0, WORLD, &sends[2]);
  MPI_Irsend(stamp(), INT, previous, 0, WORLD, &sends[3]);
  for (int i = 7; i >= 0; i--) {
    MPI_Wait(&receives[i], MPI_STATUS_IGNORE);
    got(in[i]);
  }
  MPI_Waitall(4, sends, no_statuses);
  MPI_Barrier(WORLD);

  MPI_Sendrecv(stamp(), INT, next, 0, in, INT, ANY, 0, WORLD, MPI_STATUS_IGNORE);
  got(in[0]);
  in[0] = *stamp();
  MPI_Sendrecv_replace(in, INT, previous, 1, ANY, 1, WORLD, MPI_STATUS_IGNORE);
  got(in[0]);
  MPI_Sendrecv(in, INT, MPI_PROC_NULL, 0, in + 1, INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
}

enum { BATCH = 200 };

// Sends that complete at once share one handle, and the null receive gets it too.
static void complete_batch(int style) {
  int in[BATCH], indices[BATCH + 1], done, count;
  MPI_Request receives[BATCH + 1], sends[BATCH];
  for (int i = 0; i < BATCH; i++) MPI_Irecv(&in[i], INT, ANY, style, WORLD, &receives[i]);
  MPI_Irecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &receives[BATCH]);
  for (int i = 0; i < BATCH; i++) {
    MPI_Isend(stamp(), INT, i % 2 ? next : previous, style, WORLD, &sends[i]);
  }
  for (int left = BATCH + 1; left > 0; left -= count) {
    done = count = 1;
    if (style == 0) MPI_Waitany(BATCH + 1, receives, indices, MPI_STATUS_IGNORE);
    if (style == 1) MPI_Testany(BATCH + 1, receives, indices, &done, MPI_STATUS_IGNORE);
    if (style == 2) MPI_Waitsome(BATCH + 1, receives, &count, indices, no_statuses);
    if (style == 3) MPI_Testsome(BATCH + 1, receives, &count, indices, no_statuses);
    if (style == 4) MPI_Test(&receives[indices[0] = left - 1], &done, MPI_STATUS_IGNORE);
    if (style == 5) MPI_Waitall(BATCH + 1, receives, no_statuses);
    if (style == 6) MPI_Testall(BATCH + 1, receives, &done, no_statuses);
    for (int i = 0; style >= 5 && i <= BATCH; count = ++i) indices[i] = i;
    count *= done;
    for (int i = 0; i < count; i++) {
      if (indices[i] < BATCH) got(in[indices[i]]);
    }
  }
  MPI_Waitall(BATCH, sends, no_statuses);
}

static void completions(void) {
  for (int style = 0; style < 7; style++) complete_batch(style);
}

static void persistent(void) {
  int in, out;
  MPI_Request requests[2];
  MPI_Recv_init(&in, INT, ANY, 0, WORLD, &requests[0]);
  MPI_Ssend_init(&out, INT, next, 0, WORLD, &requests[1]);
  for (int i = 0; i < 4; i++) {
    out = *stamp();
    MPI_Startall(i % 2 ? 2 : 1, requests);
    if (i % 2 == 0) MPI_Start(&requests[1]);
    MPI_Waitall(2, requests, no_statuses);
    got(in);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void probes(void) {
  int first, second, found = 0;
  MPI_Status status;
  MPI_Message claimed[2];
  MPI_Request sends[5], request;
  for (int i = 0; i < 5; i++) MPI_Isend(stamp(), INT, next, 0, WORLD, &sends[i]);
  MPI_Mprobe(ANY, 0, WORLD, &claimed[0], MPI_STATUS_IGNORE);
  while (!found) MPI_Improbe(ANY, MPI_ANY_TAG, WORLD, &found, &claimed[1], MPI_STATUS_IGNORE);
  MPI_Probe(ANY, 0, WORLD, &status);
  receive(status.MPI_SOURCE, 0, WORLD);
  MPI_Imrecv(&second, INT, &claimed[1], &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  got(second);
  MPI_Mrecv(&first, INT, &claimed[0], MPI_STATUS_IGNORE);
  got(first);
  for (found = 0; !found;) MPI_Iprobe(ANY, 0, WORLD, &found, MPI_STATUS_IGNORE);
  receive(ANY, 0, WORLD);
  receive(previous, MPI_ANY_TAG, WORLD);
  MPI_Waitall(5, sends, no_statuses);
}

static void cancels(void) {
  static int lost[3];
  int in;
  MPI_Request request;
  MPI_Irecv(&lost[0], INT, previous, 0, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Irecv(&lost[1], INT, previous, 0, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Request_free(&request);
  // This one is freed, yet it takes the first message.
  MPI_Irecv(&lost[2], INT, ANY, 0, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Irecv(&in, INT, previous, 0, WORLD, &request);
  MPI_Barrier(WORLD);
  for (int i = 0; i < 3; i++) MPI_Send(stamp(), INT, next, 0, WORLD);
  receive(previous, 0, WORLD);
  // Too late: the message before the one just received has matched it.
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  got(in);
}

static void communicators(void) {
  MPI_Comm comms[10], alone;
  MPI_Group everyone;
  MPI_Request sends[10], request;
  MPI_Comm_group(WORLD, &everyone);
  // Only rank 1 makes this one, so handles and creation counts differ between ranks.
  if (rank == 1) MPI_Comm_dup(MPI_COMM_SELF, &alone);
  MPI_Comm_dup(WORLD, &comms[0]);
  MPI_Comm_free(&comms[0]);
  MPI_Comm_split(WORLD, 0, -rank, &comms[0]);
  MPI_Comm_dup(WORLD, &comms[1]);
  MPI_Comm_dup(WORLD, &comms[2]);
  MPI_Comm_idup(comms[0], &comms[3], &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_create_group(WORLD, everyone, 0, &comms[4]);
  MPI_Cart_create(comms[0], 2, (int[]){3, 1}, (int[]){1, 0}, 0, &comms[5]);
  MPI_Cart_sub(comms[5], (int[]){1, 0}, &comms[6]);
  MPI_Comm_split(WORLD, rank == 1, 0, &comms[7]);
  MPI_Comm inter;
  MPI_Intercomm_create(comms[7], 0, WORLD, rank == 1 ? 0 : 1, 9, &inter);
  MPI_Intercomm_merge(inter, rank != 1, &comms[8]);
  comms[9] = MPI_COMM_SELF;
  for (int i = 0; i < 10; i++) {
    int own, size;
    MPI_Comm_rank(comms[i], &own);
    MPI_Comm_size(comms[i], &size);
    MPI_Isend(stamp(), INT, (own + 1) % size, 0, comms[i], &sends[i]);
  }
  for (int i = 9; i >= 0; i--) receive(ANY, 0, comms[i]);
  MPI_Waitall(10, sends, no_statuses);
}

// Arguments that MPI ignores on a rank hold what would crash a tracer that read them.
static void collectives(void) {
  int out[3] = {0}, in[3], ones[] = {1, 1, 1}, at[] = {0, 1, 2}, bytes_at[] = {0, 4, 8};
  MPI_Datatype none = MPI_DATATYPE_NULL, ints[] = {MPI_INT, MPI_INT, MPI_INT};
  int is_root = rank == 1;
  void *own = is_root ? MPI_IN_PLACE : out;
  MPI_Datatype at_root = is_root ? MPI_INT : none, elsewhere = is_root ? none : MPI_INT;
  MPI_Request request;
  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Bcast(out, 1, strided, 1, WORLD);
  MPI_Gather(own, 1, elsewhere, in, 1, at_root, 1, WORLD);
  MPI_Gatherv(own, 1, elsewhere, in, is_root ? ones : NULL, at, at_root, 1, WORLD);
  MPI_Scatter(in, 1, at_root, own, 1, elsewhere, 1, WORLD);
  MPI_Scatterv(in, is_root ? ones : NULL, at, at_root, own, 1, elsewhere, 1, WORLD);
  MPI_Allgather(MPI_IN_PLACE, 7, none, in, INT, WORLD);
  MPI_Allgatherv(MPI_IN_PLACE, 7, none, in, ones, at, MPI_INT, WORLD);
  MPI_Alltoall(MPI_IN_PLACE, 7, none, in, INT, WORLD);
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, none, in, ones, at, MPI_INT, WORLD);
  MPI_Alltoallw(out, ones, bytes_at, ints, in, ones, bytes_at, ints, WORLD);
  MPI_Reduce(out, in, 2, MPI_INT, MPI_SUM, 2, WORLD);
  MPI_Allreduce(out, in, 2, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter(out, in, ones, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, INT, MPI_SUM, WORLD);
  MPI_Scan(out, in, INT, MPI_SUM, WORLD);
  MPI_Exscan(out, in, INT, MPI_SUM, WORLD);
  MPI_Ibarrier(WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm ring;
  MPI_Cart_create(WORLD, 1, (int[]){3}, ones, 0, &ring);
  MPI_Neighbor_alltoall(out, INT, in, INT, ring);
  MPI_Neighbor_allgatherv(out, INT, in, ones, at, MPI_INT, ring);
  MPI_Ineighbor_alltoallv(out, ones, at, MPI_INT, in, ones, at, MPI_INT, ring, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Iallreduce(MPI_IN_PLACE, in, 3, MPI_INT, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// Long enough to move the trace's mapped window several times.
static void volume(void) {
  int in;
  for (int i = 0; i < 50000; i++) {
    MPI_Sendrecv(stamp(), INT, 0, i % 999, &in, INT, 0, i % 999, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    got(in);
  }
}

static void intercommunicators(void) {
  MPI_Comm half, inter[2];
  MPI_Request sends[2];
  MPI_Comm_split(WORLD, rank == 1, -rank, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank == 1 ? 2 : 1, 9, &inter[0]);
  MPI_Comm_dup(inter[0], &inter[1]);
  int token = 0, peers = rank == 1 ? 2 : 1;
  MPI_Bcast(&token, INT, rank == 1 ? 0 : rank == 2 ? MPI_ROOT : MPI_PROC_NULL, inter[0]);
  for (int peer = 0; peer < peers; peer++) {
    for (int i = 0; i < 2; i++) MPI_Isend(stamp(), INT, peer, 0, inter[i], &sends[i]);
    MPI_Waitall(2, sends, no_statuses);
  }
  for (int i = 2 * peers - 1; i >= 0; i--) receive(ANY, 0, inter[i / peers]);
}

static void topologies(void) {
  MPI_Comm comms[6];
  MPI_Group everyone;
  MPI_Request sends[6];
  int one = 1;
  MPI_Comm_group(WORLD, &everyone);
  MPI_Comm_create(WORLD, everyone, &comms[0]);
  MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &comms[1]);
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comms[2]);
  MPI_Graph_create(WORLD, 3, (int[]){2, 4, 6}, (int[]){1, 2, 0, 2, 0, 1}, 0, &comms[3]);
  MPI_Dist_graph_create(WORLD, 1, &rank, &one, &next, &one, MPI_INFO_NULL, 0, &comms[4]);
  MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, &one, 1, &next, &one, MPI_INFO_NULL, 0,
                                 &comms[5]);
  for (int i = 0; i < 6; i++) MPI_Isend(stamp(), INT, next, 0, comms[i], &sends[i]);
  for (int i = 5; i >= 0; i--) receive(ANY, 0, comms[i]);
  MPI_Waitall(6, sends, no_statuses);
}

// MPI communicates for these calls, in part through its own public functions.
static void files(void) {
  MPI_File file;
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_write_at_all(file, rank, &rank, INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_File_close(&file);
}

static void window(void) {
  MPI_Win win;
  int *memory;
  MPI_Win_allocate_shared(4, 4, MPI_INFO_NULL, WORLD, &memory, &win);
  for (int i = 0; i < 2; i++) {
    MPI_Win_fence(0, win);
    MPI_Put(&rank, INT, next, 0, INT, win);
  }
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
}

static void shared_pointer(void) {
  MPI_File file;
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_shared(file, &rank, INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

enum { THREADS = 4, EXCHANGES = 500 };

static void *exchange_on_own_tag(void *tag) {
  for (int i = 0, in; i < EXCHANGES; i++) {
    MPI_Request requests[2];
    MPI_Irecv(&in, INT, rank, *(int *)tag, WORLD, &requests[0]);
    MPI_Isend(&i, INT, rank, *(int *)tag, WORLD, &requests[1]);
    MPI_Waitall(2, requests, no_statuses);
  }
  return NULL;
}

static void in_threads(int count, void *(*work)(void *), int *tags) {
  pthread_t thread[THREADS];
  for (int i = 0; i < count; i++) pthread_create(&thread[i], NULL, work, &tags[i]);
  for (int i = 0; i < count; i++) pthread_join(thread[i], NULL);
}

// The order of the last two threads follows the run's seed, so runs are sure to interleave apart.
static void threads(void) {
  in_threads(THREADS, exchange_on_own_tag, (int[]){0, 1, 2, 3});
  int first = atoi(getenv("REPRISE_SEED")) == 387420489;
  for (int i = 0; i < 2; i++) in_threads(1, exchange_on_own_tag, (int[]){4 + (i == first)});
}

static MPI_Request handed_over;
static int handed_value;

static void *complete_handed_over(void *unused) {
  MPI_Wait(&handed_over, MPI_STATUS_IGNORE);
  got(handed_value);
  return unused;
}

static void threads_handing_over(void) {
  for (int i = 0; i < 300; i++) {
    MPI_Irecv(&handed_value, INT, ANY, 0, MPI_COMM_SELF, &handed_over);
    MPI_Send(stamp(), INT, 0, 0, MPI_COMM_SELF);
    in_threads(1, complete_handed_over, (int[]){0});
  }
}

// Neither receive can end before the other has begun, since its send follows a message from both.
static void *receive_beside_another(void *role) {
  int in;
  if (*(int *)role < 2) {
    MPI_Sendrecv(&rank, INT, rank, 1, &in, INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
    return NULL;
  }
  for (int i = 0; i < 2; i++) MPI_Recv(&in, INT, rank, 1, WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < 2; i++) MPI_Send(&in, INT, rank, 0, WORLD);
  return NULL;
}

static void threads_on_one_envelope(void) {
  in_threads(3, receive_beside_another, (int[]){0, 1, 2});
}

// Rank 2's message starts 20 ms behind rank 1's, so on a quiet machine it comes second.
static void rare_race(void) {
  if (rank == 0) {
    for (int i = 0; i < 2; i++) receive(ANY, 0, WORLD);
    return;
  }
  if (rank == 1) MPI_Send(stamp(), INT, 2, 0, WORLD);
  if (rank == 2) {
    receive(1, 0, WORLD);
    usleep(20000);
  }
  MPI_Send(stamp(), INT, 0, 0, WORLD);
}

// Rank 0 asks again and again for a message that waits for it, and for one that never comes.
static void repeated_polls(void) {
  if (rank == 1) MPI_Send(stamp(), INT, 0, 0, WORLD);
  if (rank != 0) return;
  MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE);
  for (int turn = 0; turn <= 15000; turn++) {
    int found;
    MPI_Iprobe(ANY, 0, WORLD, &found, MPI_STATUS_IGNORE);
    if (turn < 15000) MPI_Iprobe(2, 0, WORLD, &found, MPI_STATUS_IGNORE);
  }
  receive(1, 0, WORLD);
}

// Rank 1 gives up once the others are on their way into calls that cannot end.
static void crash(void) {
  MPI_Barrier(WORLD);
  int in;
  if (rank != 1) MPI_Sendrecv(&rank, INT, 1, 0, &in, INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < 2; i++) receive(ANY, 0, WORLD);
  abort();
}

// Counts its polls too, which only a replay repeats.
static void choices(void) {
  void (*const parts[])(void) = {modes,   completions,   persistent,         probes,
                                 cancels, communicators, intercommunicators, collectives};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    parts[i]();
    MPI_Barrier(WORLD);
  }
  MPI_Request request;
  int polls = 0, done = 0;
  MPI_Ibarrier(WORLD, &request);
  for (; !done; polls++) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  got(polls);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } scenarios[] = {{"modes", modes},
                   {"completions", completions},
                   {"persistent", persistent},
                   {"probes", probes},
                   {"cancels", cancels},
                   {"communicators", communicators},
                   {"collectives", collectives},
                   {"volume", volume},
                   {"window", window},
                   {"shared_pointer", shared_pointer},
                   {"intercommunicators", intercommunicators},
                   {"topologies", topologies},
                   {"files", files},
                   {"threads_handing_over", threads_handing_over},
                   {"threads_on_one_envelope", threads_on_one_envelope},
                   {"rare_race", rare_race},
                   {"repeated_polls", repeated_polls},
                   {"choices", choices},
                   {"crash", crash},
                   {"threads", threads}};
  int provided;
  MPI_Init_thread(&argc, &argv,
                  strncmp(argv[1], "threads", 7) ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                  &provided);
  MPI_Comm_rank(WORLD, &rank);
  next = (rank + 1) % 3;
  previous = (rank + 2) % 3;
  truth = fopen((const char *[]){"truth-0", "truth-1", "truth-2"}[rank], "w");
  for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
    if (!strcmp(argv[1], scenarios[i].name)) scenarios[i].run();
  }
  fclose(truth);
  return MPI_Finalize();
}
