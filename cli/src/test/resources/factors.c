// Programs that take the clock, random bytes and the like from outside, on two ranks.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int rank;
static const char *argument;

static long figure_in(const char *path, const char *format) {
  char line[256];
  long figure = -1;
  FILE *file = fopen(path, "r");
  while (file && fgets(line, sizeof line, file) && sscanf(line, format, &figure) != 1) {
  }
  if (file) fclose(file);
  return figure;
}

static void *read_clock(void *into) {
  clock_gettime(CLOCK_MONOTONIC, into);
  return NULL;
}

static long steps_within(double seconds) {
  long steps = 0;
  for (double began = MPI_Wtime(); MPI_Wtime() - began < seconds;) steps++;
  return steps;
}

static void everything(void) {
  char folder[4096];
  uint64_t drawn[2] = {0};
  struct timeval now;
  struct rusage used;
  struct timespec of_threads[2];
  pthread_t threads[2];
  FILE *device = fopen("/dev/urandom", "r");
  if (getrandom(drawn, 8, 0) != 8 || fread(drawn + 1, 8, 1, device) != 1) abort();
  gettimeofday(&now, NULL);
  getrusage(RUSAGE_SELF, &used);
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, read_clock, &of_threads[i]);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  printf("key %016lx %016lx\n", drawn[0], drawn[1]);
  printf("%ld %ld %ld %ld %ld\n", time(NULL), now.tv_usec, clock(), times(&(struct tms){0}),
         used.ru_minflt);
  printf("%ld %ld %ld\n", of_threads[0].tv_nsec, of_threads[1].tv_nsec, steps_within(0.02));
  printf("%d in %s with %ld\n", getpid(), getcwd(folder, sizeof folder),
         figure_in("/proc/meminfo", "MemFree: %ld"));
  DIR *listing = opendir(argument);
  for (struct dirent *entry; (entry = readdir(listing));) puts(entry->d_name);
  fflush(stdout);
  if (!fork()) {
    printf("child %ld\n", clock());
    fflush(stdout);
    _exit(0);
  }
  wait(NULL);
  if (system("date +%N")) abort();
}

// The kernel is asked without the C library, so nothing holds this.
static void unheld(void) {
  struct timespec now;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  if (rank == 0) printf("drew %ld\n", now.tv_nsec);
}

static struct timespec soon(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  now.tv_sec += (now.tv_nsec + 20000000) / 1000000000;
  now.tv_nsec = (now.tv_nsec + 20000000) % 1000000000;
  return now;
}

static volatile sig_atomic_t signals;

static void count_signal(int signal) {
  signals += signal == SIGUSR1;
}

// All of this has to work under a clock that is a day ahead, and under another run's process id.
static void waits(void) {
  char own_status[64];
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  sem_t semaphore;
  double began = MPI_Wtime();
  sem_init(&semaphore, 0, 0);
  pthread_mutex_lock(&mutex);
  struct timespec until = soon(CLOCK_REALTIME);
  int waited = pthread_cond_timedwait(&condition, &mutex, &until) == ETIMEDOUT;
  until = soon(CLOCK_REALTIME);
  waited += sem_timedwait(&semaphore, &until) && errno == ETIMEDOUT;
  until = soon(CLOCK_MONOTONIC);
  waited += !clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
  signal(SIGUSR1, count_signal);
  kill(getpid(), SIGUSR1);
  for (int turn = 0; !signals && turn < 1000; turn++) usleep(1000);
  snprintf(own_status, sizeof own_status, "/proc/%d/status", getpid());
  long size = figure_in(own_status, "VmRSS: %ld");
  if (waited != 3 || signals != 1 || size <= 0) abort();
  printf("process %d took %.6f s and %ld kB\n", getpid(), MPI_Wtime() - began, size);
}

static void budget(void) {
  long steps = steps_within(0.02);
  if (rank == 0) printf("%ld steps\n", steps);
}

// Every ordinary run has the same day.
static void seed_of_the_day(void) {
  srand(time(NULL) / 86400);
  int drawn = rand(), sum;
  MPI_Reduce(&drawn, &sum, 1, MPI_INT, MPI_BXOR, 0, MPI_COMM_WORLD);  // seed_of_the_day
  if (rank == 0) printf("drew %d\n", drawn);
}

// The rounds follow the speed, and a race hides that in ordinary runs.
static void steered(void) {
  int rounds = 0;
  if (rank == 1) MPI_Send(&rounds, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Recv(&rounds, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    rounds = time(NULL) - atol(argument) > 86400;
  }
  MPI_Bcast(&rounds, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rounds) MPI_Barrier(MPI_COMM_WORLD);  // steered
  if (rank == 0) puts("done");
}

static void seeded(void) {
  long seed = atol(argument), sum;
  double began = MPI_Wtime();
  for (long round = 0; round < seed % 2; round++) MPI_Barrier(MPI_COMM_WORLD);
  MPI_Reduce(&seed, &sum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("sum %ld in %.9f s\n", sum, MPI_Wtime() - began);
}

// A system call of its own keeps the count out of the run's files.
static int count_executions(void) {
  char path[4096];
  int count = 0;
  do {
    snprintf(path, sizeof path, "%s-%d", argument, ++count);
  } while (syscall(SYS_mkdirat, AT_FDCWD, path, 0700) && errno == EEXIST);
  return count;
}

// Only the third execution is slow enough for the bin, which a stretched clock overshoots.
static void histogram(void) {
  double began = MPI_Wtime();
  if (rank == 0 && count_executions() == 3) usleep(600000);
  double took = MPI_Wtime() - began;
  int in_bin = took > 0.5 && took < 10, total = 0;
  MPI_Allreduce(&in_bin, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) puts("done");
}

static void checkpoint(void) {
  struct {
    int64_t written;
    double took, energy;
  } state = {time(NULL), -MPI_Wtime(), -1.25};
  usleep(10000);
  state.took += MPI_Wtime();
  if (!strcmp(argument, "noisy")) state.energy += getpid() * 1e-12;
  FILE *file = rank == 0 ? fopen("state.bin", "w") : NULL;
  if (file && (fwrite(&state, sizeof state, 1, file) != 1 || fclose(file))) abort();
}

// The whole buffer is sent, with a stale address in its tail, and it is the last message.
static void unused_tail(void) {
  union {
    char name[32];
    void *stale[4];
  } title = {"cavity"};
  title.stale[3] = &title;
  MPI_Bcast(title.name, sizeof title.name, MPI_CHAR, 0, MPI_COMM_WORLD);
  puts(title.name);
}

// Nothing holds the first bytes, as with a stack's canary. Only they are followed by a send.
static void unheld_then_unused_tail(void) {
  uint64_t stale = 0;
  int one = 1, sum;
  if (syscall(SYS_getrandom, &stale, sizeof stale, 0) < 0) abort();
  MPI_Bcast(&stale, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  unused_tail();
}

// Most of each message is what the heap held, here an address.
static void padded_exchange(void) {
  int one = 1, sum;
  for (int round = 0; round < 2; round++) {
    void *volatile *stale = malloc(256 * sizeof *stale);
    for (int at = 0; at < 256; at++) stale[at] = (void *)stale;
    free((void *)stale);
    long *sent = malloc(256 * sizeof *sent), got[256];
    sent[0] = sent[128] = rank;
    MPI_Alltoall(sent, 128, MPI_LONG, got, 128, MPI_LONG, MPI_COMM_WORLD);
    one += (int)got[128];
    free(sent);
  }
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("sum %d\n", sum);
}

static void wrapped_folder(void) {
  char folder[4096] = "";
  if (rank > 0 || !getcwd(folder, sizeof folder)) return;
  for (size_t at = 0; at < strlen(folder); at += 16) printf("  %.16s\n", folder + at);
}

#define CASE(name) \
  { #name, name }

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASE(everything),     CASE(unheld),          CASE(waits),
               CASE(budget),         CASE(seed_of_the_day), CASE(steered),
               CASE(seeded),         CASE(checkpoint),      CASE(unused_tail),
               CASE(wrapped_folder), CASE(histogram),       CASE(unheld_then_unused_tail),
               CASE(padded_exchange)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  argument = argc > 2 ? argv[2] : "";
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (!strcmp(argv[1], cases[i].name)) cases[i].run();
  }
  return MPI_Finalize();
}
