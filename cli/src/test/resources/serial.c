// Programs without messages, chosen by the argument.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifdef USES_MPI
#include <mpi.h>
#define seconds MPI_Wtime
#else
static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}
#endif

enum { TERMS = 200000, WORDS = 20 };

static void sums(void) {
  static double terms[TERMS];
  double start = seconds(), sum = 0;
#pragma omp parallel for schedule(dynamic, 100)
  for (int i = 0; i < TERMS; i++) terms[i] = 1.0 / (i + 1);
  for (int i = 0; i < TERMS; i++) sum += terms[i];
  usleep(10000);
  printf("sum %.17g\ntook %.6f s\n", sum, seconds() - start);
}

static unsigned draw(void) {
  unsigned number;
  return getrandom(&number, sizeof number, 0) == sizeof number ? number : 0;
}

static void budget(void) {
  long steps = 0;
  for (double start = seconds(); seconds() - start < 0.03; usleep(100)) steps++;
  printf("%ld steps\n", steps);
}

// Two threads may well keep one order, so the second's id stands for what their order decides.
static void threads(void) {
  long first = syscall(SYS_gettid), mark = 0;
#pragma omp parallel reduction(+ : mark)
  mark += syscall(SYS_gettid) == first ? 0 : syscall(SYS_gettid) * 7919;
  printf("mark %ld\n", mark);
}

// The same lines in another order.
static void logs(void) {
  char left[WORDS + 1] = "abcdefghijklmnopqrst";
  for (int count = WORDS; count > 0; count--) {
    int at = draw() % count;
    fprintf(stderr, "word %c\n", left[at]);
    left[at] = left[count - 1];
  }
}

int main(int count, char **arguments) {
#ifdef USES_MPI
  MPI_Init(&count, &arguments);
#endif
  const char *kind = arguments[count - 1];
  if (!strcmp(kind, "sums")) sums();
  if (!strcmp(kind, "draws")) printf("drew %u\n", draw());
  if (!strcmp(kind, "budget")) budget();
  if (!strcmp(kind, "threads")) threads();
  if (!strcmp(kind, "logs")) logs();
  if (!strcmp(kind, "day")) {
    srand(time(NULL) / 86400);
    printf("drew %d\n", rand());
  }
#ifdef USES_MPI
  MPI_Finalize();
#endif
  return 0;
}
