// Writes the traces of runs that never ran. In each step, a rank sends to the next four on a ring
// and takes four messages from any source, in a random order. Barriers cut a run into ten slices.
// usage: generate_traces FOLDER RUNS RANKS EVENTS_IN_A_RUN
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../../tracer/checksum.h"
#include "../../tracer/format.h"

enum { NEIGHBOURS = 4, SLICES = 10, LONGEST_STEP = 100 };
enum site { INIT, BARRIER, SEND, RECEIVE, FINALIZE, SITES };

static const char *const functions[] = {"MPI_Init", "MPI_Barrier", "MPI_Send", "MPI_Recv",
                                        "MPI_Finalize"};
static uint8_t *body, *at;

static void put_unsigned(uint64_t value) {
  for (; value > 0x7F; value >>= 7) *at++ = (uint8_t)value | 0x80;
  *at++ = (uint8_t)value;
}

static void put_signed(int64_t value) {
  put_unsigned((uint64_t)value << 1 ^ (uint64_t)(value >> 63));
}

static void put_call(enum operation operation, enum site site) {
  *at++ = (uint8_t)operation;
  put_unsigned(site);
  put_signed(200);
  put_unsigned(500);
}

static void put_addressed_call(enum operation operation, enum site site, int peer) {
  put_call(operation, site);
  put_signed(peer);
}

static void put_step(int rank, int ranks) {
  int first = rand() % NEIGHBOURS;
  for (int i = 1; i <= NEIGHBOURS; i++) put_addressed_call(OP_SEND, SEND, (rank + i) % ranks);
  for (int i = 0; i < NEIGHBOURS; i++) {
    put_addressed_call(OP_POST, RECEIVE, WILDCARD);
    *at++ = OP_RECEIVED | SAME_CALL;
    put_signed((rank + ranks - 1 - (first + i) % NEIGHBOURS) % ranks);
    put_signed(1);
  }
}

static void put_rank(int rank, int ranks, long steps_in_slice) {
  for (int site = 0; site < SITES; site++) {
    *at++ = NOTE_SITE;
    put_signed(0);
    put_unsigned(strlen(functions[site]));
    at = (uint8_t *)stpcpy((char *)at, functions[site]);
  }
  put_call(OP_INIT, INIT);
  for (int slice = 0; slice <= SLICES; slice++) {
    for (long step = 0; slice > 0 && step < steps_in_slice; step++) put_step(rank, ranks);
    put_addressed_call(OP_COLLECTIVE, BARRIER, WILDCARD);
  }
  put_call(OP_FINALIZE, FINALIZE);
}

static void write_section(FILE *file, int rank, int ranks) {
  size_t length = (size_t)(at - body);
  trace_header header = {.version = htole16(TRACE_VERSION),
                         .state = htole16(TRACE_CLOSED),
                         .rank = htole32(rank),
                         .world_size = htole32(ranks),
                         .body_length = htole64(length)};
  memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
  header.checksum =
      htole32(~add_to_crc(add_to_crc(UINT32_MAX, body, length), &header, sizeof header));
  if (!fwrite(&header, sizeof header, 1, file) || !fwrite(body, length, 1, file)) exit(1);
}

int main(int argc, char **argv) {
  if (argc != 5 || mkdir(argv[1], 0777)) return 2;
  fill_crc_table();
  int runs = atoi(argv[2]), ranks = atoi(argv[3]);
  long steps_in_slice = atol(argv[4]) / ranks / SLICES / (2 * NEIGHBOURS);
  body = malloc((size_t)(steps_in_slice + 10) * SLICES * LONGEST_STEP);
  for (int run = 1; run <= runs; run++) {
    char path[4096];
    int length = snprintf(path, sizeof path - 20, "%s/run-%03d", argv[1], run);
    mkdir(path, 0777);
    strcpy(path + length, "/trace.bin");
    FILE *file = fopen(path, "w");
    for (int rank = 0; file && rank < ranks; rank++) {
      at = body;
      put_rank(rank, ranks, steps_in_slice);
      write_section(file, rank, ranks);
    }
    if (!file || fclose(file)) return 1;
  }
}
