// Leaves `sleep` behind as a daemon, and ends while the kernel is still loading it.
// usage: daemon MEGABYTES    The more memory the daemon must give back first, the longer that
// takes.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int first_letter_of_command(pid_t process) {
  char name[64];
  snprintf(name, sizeof name, "/proc/%d/cmdline", process);
  FILE *file = fopen(name, "r");
  int letter = fgetc(file);
  fclose(file);
  return letter;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  pid_t child = fork();
  if (child == 0) {
    size_t bytes = (size_t)atoi(argv[1]) << 20;
    setsid();
    char *memory = mmap(NULL, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < bytes; offset += 4096) memory[offset] = 1;
    return execlp("sleep", "sleep", "600", NULL);
  }
  while (first_letter_of_command(child) == argv[0][0]) continue;
  return 0;
}
