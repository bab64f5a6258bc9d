// Programs whose faults ordinary runs hide, and programs that only look faulty, on three ranks. A
// message that is to come second starts after a pause that every machine's first one beats.
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define ANY MPI_ANY_SOURCE
#define INT 1, MPI_INT
#define IGNORED MPI_STATUS_IGNORE

static int rank, run;

// The ranks 1 and 2 each send to rank 0, and `first` is sure to arrive first.
static void send_in_turn(int first, int tag_of_2) {
  int nothing = 0;
  if (rank == 3 - first) {
    MPI_Recv(&nothing, INT, first, 9, WORLD, IGNORED);
    usleep(150000);
  }
  if (rank > 0) MPI_Send(&rank, INT, 0, rank == 2 ? tag_of_2 : 0, WORLD);
  if (rank == first) MPI_Send(&nothing, INT, 3 - first, 9, WORLD);
}

static void late_rival(void) {
  send_in_turn(1, 0);
  for (int turn = 0, got; rank == 0 && turn < 2; turn++) {
    MPI_Recv(&got, INT, ANY, 0, WORLD, IGNORED);  // late_rival
    printf("got %d\n", got);
  }
}

static void two_races(void) {
  int sum = 0, digits = 0, got;
  send_in_turn(1, 0);
  for (int turn = 0; rank == 0 && turn < 2; turn++) {
    MPI_Recv(&got, INT, ANY, 0, WORLD, IGNORED);  // harmless
    sum += got;
  }
  MPI_Barrier(WORLD);
  send_in_turn(1, 0);
  for (int turn = 0; rank == 0 && turn < 2; turn++) {
    MPI_Recv(&got, INT, ANY, 0, WORLD, IGNORED);  // harmful
    digits = 10 * digits + got;
  }
  if (rank == 0) printf("%d %d\n", sum, digits);
}

static void late_request(void) {
  int got[2], index;
  MPI_Request requests[2];
  send_in_turn(1, 0);
  for (int i = 0; rank == 0 && i < 2; i++) MPI_Irecv(&got[i], INT, i + 1, 0, WORLD, &requests[i]);
  for (int turn = 0; rank == 0 && turn < 2; turn++) {
    MPI_Waitany(2, requests, &index, IGNORED);  // late_request
    printf("request %d\n", index);
  }
}

static void forgotten_tag(void) {
  int got[2];
  MPI_Request requests[2];
  MPI_Status statuses[2];
  send_in_turn(1, 2);
  if (rank != 0) return;
  MPI_Irecv(&got[0], INT, ANY, MPI_ANY_TAG, WORLD, &requests[0]);  // forgotten_tag
  MPI_Irecv(&got[1], INT, ANY, 2, WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);  // stuck
}

static void expect_rank_1_first(int first) {
  int got, *volatile room = NULL;
  send_in_turn(first, 0);
  for (int turn = 0; rank == 0 && turn < 2; turn++) {
    MPI_Recv(&got, INT, ANY, 0, WORLD, IGNORED);  // header
    if (got == 1) room = &got;
    *room = got;  // crash
  }
}

static void rare_crash(void) {
  expect_rank_1_first(run == 2 ? 2 : 1);
}

static void usual_crash(void) {
  expect_rank_1_first(2);
}

static void ordered(void) {
  int got = 0;
  if (rank == 1) MPI_Ssend(&rank, INT, 0, 0, WORLD);
  if (rank == 1) MPI_Send(&rank, INT, 2, 0, WORLD);
  if (rank == 2) MPI_Recv(&got, INT, 1, 0, WORLD, IGNORED);
  if (rank == 2) MPI_Send(&rank, INT, 0, 0, WORLD);
  for (int turn = 0; rank == 0 && turn < 2; turn++) MPI_Recv(&got, INT, ANY, 0, WORLD, IGNORED);
}

static void add_slowly(void *in, void *sum, int *count, MPI_Datatype *type) {
  (void)count, (void)type;
  sleep(2);
  *(int *)sum += *(int *)in;
}

// All ranks are inside MPI for seconds, and none is stuck.
static void slow(void) {
  int sum;
  MPI_Op op;
  MPI_Op_create(add_slowly, 1, &op);
  MPI_Reduce(&rank, &sum, INT, op, 0, WORLD);
  MPI_Barrier(WORLD);
}

static void report(double value) {
  double sum;
  MPI_Barrier(WORLD);
  MPI_Reduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, WORLD);  // report
  if (rank == 0) printf("result %.17g\n", sum);
}

static void clock_seed(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  srand((unsigned)now.tv_nsec);
  report(rand());
}

static void random_seed(void) {
  uint32_t seed = 0;
  report(getrandom(&seed, sizeof seed, 0) + seed);
}

static void unset_memory(void) {
  void **old = malloc(64);
  *(void *volatile *)&old[5] = old;
  free(old);
  volatile uintptr_t *fresh = malloc(64);
  report((double)(fresh[5] >> 12));
}

static void timings(void) {
  double began = MPI_Wtime(), longest;
  usleep(1000);
  double took = MPI_Wtime() - began;
  MPI_Allreduce(&took, &longest, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  time_t now = time(NULL);
  printf("rank %d, process %d, at %s", rank, getpid(), ctime(&now));
  if (rank == 0) printf("longest %.9f of 3\n", longest);
  report(rank);
}

// Gaps, padding, the root's own arguments and data that nobody reads all hold the run's number.
static void junk(void) {
  int rows[4][2] = {{1, run}, {2, run}, {3, run}, {4, run}}, all[3] = {run, run, run},
      at[] = {0, 1, 2};
  MPI_Datatype column, absolute;
  MPI_Request request;
  MPI_Type_vector(4, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);
  MPI_Aint address;
  MPI_Get_address(rows, &address);
  MPI_Type_create_hindexed(1, (int[]){1}, &address, column, &absolute);
  MPI_Type_commit(&absolute);
  MPI_Isend(rows, 1, column, (rank + 1) % 3, 0, WORLD, &request);
  MPI_Type_free(&column);
  MPI_Recv((int[4]){0}, 4, MPI_INT, (rank + 2) % 3, 0, WORLD, IGNORED);
  MPI_Wait(&request, IGNORED);
  MPI_Bcast(MPI_BOTTOM, 1, absolute, 1, WORLD);
  all[rank] = rank;
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, (int[]){1, 1, 1}, at, MPI_INT, WORLD);
  MPI_Scatter(rank == 0 ? all : (int[]){run, run, run}, INT, at, INT, 0, WORLD);
  long double wide, sum;
  memset(&wide, run, sizeof wide);
  *(volatile long double *)&wide = 2;
  MPI_Iallreduce(&wide, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, IGNORED);
  report(all[2] + (double)sum);
}

static void unread(void) {
  int padding = getpid();
  MPI_Bcast(&padding, INT, 0, WORLD);
  report(rank);
}

static void add_process_id(void *in, void *sum, int *count, MPI_Datatype *type) {
  (void)count, (void)type;
  *(int *)sum += *(int *)in + getpid();
}

static void varying_reduction(void) {
  int sum;
  MPI_Op op;
  MPI_Op_create(add_process_id, 1, &op);
  MPI_Reduce(&rank, &sum, INT, op, 0, WORLD);  // varying_reduction
}

static void refilled_buffer(void) {
  int data = 1;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  for (int i = 0; rank == 1 && i < 2; i++) {
    data = i;
    MPI_Isend(&data, INT, 0, 0, WORLD, &requests[i]);  // refilled_buffer
  }
  if (rank == 1) MPI_Waitall(2, requests, statuses);
  for (int i = 0; rank == 0 && i < 2; i++) MPI_Recv(&data, INT, 1, 0, WORLD, IGNORED);
}

static void last_digits(void) {
  if (rank == 0) printf("energy %.17g\n", 1 + run * 1e-12);
}

static MPI_Win open_window(int **memory) {
  MPI_Win window;
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, memory, &window);
  memset(*memory, 0, 8 * sizeof(int));
  MPI_Barrier(WORLD);
  return window;
}

// Every kind of epoch, with accesses that lie side by side, commute, or are ordered.
static void ordered_accesses(void) {
  int *memory, got[4] = {0};
  MPI_Win window = open_window(&memory);
  MPI_Datatype every_other;
  MPI_Type_vector(4, 1, 2, MPI_INT, &every_other);
  MPI_Type_commit(&every_other);
  MPI_Win_fence(0, window);
  if (rank > 0) MPI_Put(got, 4, MPI_INT, 0, rank - 1, 1, every_other, window);
  MPI_Win_fence(0, window);
  MPI_Accumulate(&rank, INT, 0, 0, INT, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

  MPI_Group world, partner;
  MPI_Comm_group(WORLD, &world);
  for (int origin = 1; origin < 3; origin++) {
    MPI_Group_incl(world, 1, (int[]){rank == 0 ? origin : 0}, &partner);
    if (rank == 0) MPI_Win_post(partner, 0, window);
    if (rank == 0) MPI_Win_wait(window);
    if (rank != origin) continue;
    MPI_Win_start(partner, 0, window);
    MPI_Put(&rank, INT, 0, 1, INT, window);
    MPI_Win_complete(window);
  }

  for (int turn = 0; turn < 3; turn++) {
    MPI_Barrier(WORLD);
    if (rank != turn) continue;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Fetch_and_op(&rank, got, MPI_INT, 0, 1, MPI_SUM, window);
    MPI_Win_unlock(0, window);
  }
  MPI_Win_free(&window);
  report(got[0]);
}

static void racing_accesses(void) {
  int *memory, got;
  MPI_Win window = open_window(&memory);
  MPI_Win_fence(0, window);
  if (rank == 1) MPI_Put(&rank, INT, 0, 3, INT, window);  // in_one_epoch
  if (rank == 2) MPI_Get(&got, INT, 0, 3, INT, window);   // in_one_epoch
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Put(&rank, INT, 0, 0, INT, window);  // first_to_lock
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
}

static void conflict_and_seed(void) {
  racing_accesses();
  random_seed();
}

static void race_and_seed(void) {
  late_rival();
  random_seed();
}

static void take_any(void) {
  MPI_Recv(&(int){0}, INT, ANY, 0, WORLD, IGNORED);  // take_any
}

// The race makes every run differ, so only a replay shows that the size does too.
static void behind_a_race(void) {
  char data[1 << 16] = {0};
  send_in_turn(1 + atol(getenv("REPRISE_SEED")) % 2, 0);
  for (int turn = 0; rank == 0 && turn < 2; turn++) take_any();
  if (rank == 0) MPI_Send(data, getpid() % 60000, MPI_CHAR, 1, 3, WORLD);  // behind_a_race
  if (rank == 1) MPI_Recv(data, sizeof data, MPI_CHAR, 0, 3, WORLD, IGNORED);
}

#define CASE(name) \
  { #name, name }

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASE(late_rival),
               CASE(two_races),
               CASE(late_request),
               CASE(forgotten_tag),
               CASE(rare_crash),
               CASE(usual_crash),
               CASE(ordered),
               CASE(slow),
               CASE(clock_seed),
               CASE(random_seed),
               CASE(unset_memory),
               CASE(timings),
               CASE(junk),
               CASE(unread),
               CASE(varying_reduction),
               CASE(refilled_buffer),
               CASE(last_digits),
               CASE(ordered_accesses),
               CASE(racing_accesses),
               CASE(behind_a_race),
               CASE(conflict_and_seed),
               CASE(race_and_seed)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  run = argc > 2 ? atoi(argv[2]) : 0;
  MPI_Barrier(WORLD);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (!strcmp(argv[1], cases[i].name)) cases[i].run();
  }
  return MPI_Finalize();
}
