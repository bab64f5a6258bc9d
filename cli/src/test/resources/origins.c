// Each word on the command line switches on one fault. A comment names the line that it enters at.
#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static char **words;

static int has(const char *fault) {
  for (char **word = words; *word; word++) {
    if (!strcmp(*word, fault)) return 1;
  }
  return 0;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

// Blocks of this size come zeroed from the kernel.
enum { COUNT = 1 << 16 };

static long sum_of(const int *numbers) {
  long sum = 0;
  for (int i = 0; i < COUNT; i++) sum += numbers[i];
  return sum;
}

static void allocate_in_vain(int count) {
  while (count-- > 0) {
    void *volatile block = malloc(100);
    free(block);
  }
}

static long from_heap(void) {
  allocate_in_vain(20);
  int *first = malloc(COUNT * sizeof *first);  // heap
  allocate_in_vain(20);
  int *second = malloc(COUNT * sizeof *second);  // second
  int **links = malloc(COUNT * sizeof *links);   // pointer
  if (!has("heap")) memset(first, 0, COUNT * sizeof *first);
  if (!has("second")) memset(second, 0, COUNT * sizeof *second);
  if (!has("pointer")) links[7] = NULL;
  return sum_of(first) + 2 * sum_of(second) + (links[7] ? *links[7] : 0);
}

static long from_stack(void) {
  volatile int numbers[COUNT];
  if (!has("stack")) numbers[9] = 0;
  return numbers[9];
}

static long from_clock(void) {
  struct timespec time = {0};
  if (has("clock")) clock_gettime(CLOCK_REALTIME, &time);  // clock
  return time.tv_nsec;
}

static long from_random_bytes(void) {
  uint32_t unused, seed = 1;
  if (getrandom(&unused, sizeof unused, 0) < 0) abort();
  if (has("random") && getrandom(&seed, sizeof seed, 0) < 0) abort();  // random
  if (getrandom(&unused, sizeof unused, 0) < 0) abort();
  return seed;
}

static long from_listing(void) {
  DIR *folder = opendir("parts");
  long digits = 0;
  for (struct dirent *entry; (entry = readdir(folder));) {  // listing
    if (*entry->d_name != '.')
      digits = (has("listing") ? 10 * digits : digits) + atoi(entry->d_name);
  }
  closedir(folder);
  return digits;
}

int main(int count, char **arguments) {
  (void)count;
  words = arguments;
  double start = now();
  printf("stack %ld\n", from_stack());
  printf("heap %ld\n", from_heap());
  printf("clock %ld\n", from_clock());
  printf("random %ld\n", from_random_bytes());
  printf("listing %ld\n", from_listing());
  printf("took %.9f s\n", now() - start);
}
