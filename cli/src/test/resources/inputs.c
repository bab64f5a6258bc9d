// An MPI program that prints its setting: the first word of params.txt, of standard input with the
// argument "-", of the file in the argument as MPI-IO reads it, or else $SETTING.
// It makes as many broadcasts as the setting has letters, so runs with two settings differ.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 20 };

static void read_setting(const char *argument, char *setting) {
  MPI_File shared;
  FILE *file = argument && !strcmp(argument, "-") ? stdin : fopen("params.txt", "r");
  if (file && fscanf(file, "%19s", setting) == 1) return;
  if (argument &&
      !MPI_File_open(MPI_COMM_SELF, argument, MPI_MODE_RDONLY, MPI_INFO_NULL, &shared)) {
    MPI_File_read(shared, setting, LONGEST - 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&shared);
  } else if (getenv("SETTING")) {
    snprintf(setting, LONGEST, "%s", getenv("SETTING"));
  }
}

int main(int argc, char **argv) {
  int rank, size;
  char setting[LONGEST] = "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) read_setting(argv[1], setting);
  for (int i = 0; i == 0 || setting[i]; i++)
    MPI_Bcast(setting, LONGEST, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("[%s] on %d\n", setting, size);
  return MPI_Finalize();
}
