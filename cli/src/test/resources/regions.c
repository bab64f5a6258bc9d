// Parallel regions of OpenMP. The argument says which. A pause settles who wins a race.
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_US = 300000, MANY = 20000 };

static volatile int limit;

// Two of four threads race after a barrier, and the other two are ahead of both.
static void race(int late) {
  int seen = -1;
#pragma omp parallel num_threads(4)  // RACY
  {
#pragma omp barrier
    int own = omp_get_thread_num();
    if (own < 2) usleep(own == late ? PAUSE_US : PAUSE_US / 30);
    if (own == 0) limit = 7;
    if (own == 1) seen = limit;
  }
  printf("limit %d\n", seen);
}

// Each of these needs the threads in one order, so holding them back can only cost time.
static void correct(void) {
  long sum = 0, last = 0;
  int turn = 0;
#pragma omp parallel for ordered schedule(dynamic) num_threads(3)
  for (int i = 0; i < 30; i++) {
#pragma omp ordered
    last = last * 3 + i;
  }
#pragma omp parallel num_threads(2)
  for (int seen = -1; seen != omp_get_thread_num(); usleep(100)) {
#pragma omp critical(turns)
    {
      seen = turn;
      turn += seen == omp_get_thread_num();
    }
  }
#pragma omp parallel sections num_threads(2) reduction(+ : sum)
  {
#pragma omp section
    sum += 1;
#pragma omp section
    sum += 2;
  }
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < 10; i++) {
#pragma omp task
#pragma omp critical
    sum += i;
  }
#pragma omp parallel for schedule(runtime) num_threads(2)
  for (int outer = 0; outer < 2; outer++) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < MANY; i++) {
#pragma omp atomic
      sum += i;
    }
  }
  printf("%ld %ld\n", sum, last);
}

// More variables than fit in registers, or in the recorder's short call.
static void wide(void) {
  long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12;
  long m = 13, n = 14, o = 15, p = 16, q = 17, sum = 0;
  for (int instance = 0; instance < 6; instance++) {
#pragma omp parallel num_threads(2) reduction(+ : sum)
#pragma omp master
    sum += a + b + c * d - e + f * g - h + i * j - k + l * m - n + o * p - q;
  }
  printf("%ld\n", sum);
}

// The child of a fork has lost its parent's record, also in the middle of a region.
static void forking(void) {
  int status = -1;
  pid_t child = -1;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0 && !(child = fork())) {
#pragma omp critical
    _exit(0);
  }
  waitpid(child, &status, 0);
  printf("child %d\n", status);
}

static unsigned long cycles(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  unsigned long ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#endif
}

// Only a whole team gives the middle region a sum that differs from run to run.
static void teams(void) {
  unsigned long sum = 0;
  correct();
#pragma omp parallel num_threads(2)  // TEAM
  if (omp_get_thread_num() == 1) sum = cycles();
  wide();
  printf("sum %lu\n", sum);
}

int main(int count, char **words) {
  const char *which = count > 1 ? words[1] : "";
  if (!strcmp(which, "teams")) {
    teams();
    return 0;
  }
  correct();
  if (!strcmp(which, "late-reader")) race(1);
  if (!strcmp(which, "late-writer")) race(0);
  wide();
  forking();
}
