#include "trace_file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "format.h"

enum { FIRST_WINDOW_SIZE = 64 << 10, LARGEST_WINDOW_SIZE = 4 << 20 };

#define OPEN_SUFFIX ".open"

static char path[PATH_MAX];
static int descriptor = -1;
static trace_header *header;
static bool cut_short;

static uint8_t *window;
static size_t window_size;
static uint64_t window_offset;
static uint64_t file_length = sizeof(trace_header);

static uint32_t crc_table[256];
static uint32_t crc = UINT32_MAX;
static uint64_t summed_length = sizeof(trace_header);

static void fill_crc_table(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t value = byte;
    for (int bit = 0; bit < 8; bit++) value = (value >> 1) ^ (value & 1 ? 0xEDB88320 : 0);
    crc_table[byte] = value;
  }
}

static void add_to_crc(const void *data, size_t size) {
  const uint8_t *bytes = data;
  for (size_t i = 0; i < size; i++) crc = crc_table[(crc ^ bytes[i]) & 0xFF] ^ (crc >> 8);
}

static void release_window(void) {
  if (!window) return;
  add_to_crc(window + (summed_length - window_offset), file_length - summed_length);
  summed_length = file_length;
  munmap(window, window_size);
  window = NULL;
}

// Touching a mapped page that the disk has no room for would kill the program with SIGBUS.
static void *reserve_and_map(uint64_t offset, size_t size) {
  do {
    errno = posix_fallocate(descriptor, (off_t)offset, (off_t)size);
  } while (errno == EINTR);
  if (errno) return NULL;
  void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)offset);
  return mapped == MAP_FAILED ? NULL : mapped;
}

static bool move_window(size_t needed) {
  release_window();
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  window_offset = file_length / page * page;
  window_size = window_offset < LARGEST_WINDOW_SIZE ? window_offset : LARGEST_WINDOW_SIZE;
  window_size += FIRST_WINDOW_SIZE + page + needed;
  window = reserve_and_map(window_offset, window_size);
  if (!window) trace_cut_short(strerror(errno));
  return window;
}

bool trace_open(const char *directory, int rank, int world_size, uint64_t epoch_ns) {
  // The random part keeps apart the many rank 0s that a wrong launcher starts.
  snprintf(path, sizeof path, "%s/rank-%d-of-%d.XXXXXX" OPEN_SUFFIX, directory, rank, world_size);
  descriptor = mkostemps(path, sizeof OPEN_SUFFIX - 1, O_CLOEXEC);
  if (descriptor >= 0) header = reserve_and_map(0, sizeof *header);
  if (!header) {
    fprintf(stderr, "reprise: cannot write a trace in %s: %s\n", directory, strerror(errno));
    return false;
  }
  memcpy(header->magic, TRACE_MAGIC, sizeof header->magic);
  header->version = htole16(TRACE_VERSION);
  header->rank = htole32((uint32_t)rank);
  header->world_size = htole32((uint32_t)world_size);
  header->epoch_ns = htole64(epoch_ns);
  fill_crc_table();
  return true;
}

uint8_t *trace_reserve(size_t size) {
  if (cut_short) return NULL;
  if (file_length + size > window_offset + window_size && !move_window(size)) return NULL;
  return window + (file_length - window_offset);
}

void trace_commit(const uint8_t *end) {
  file_length = window_offset + (uint64_t)(end - window);
  __atomic_store_n(&header->body_length, htole64(file_length - sizeof *header), __ATOMIC_RELEASE);
}

void trace_note(int head, const int64_t *numbers, size_t count, const char *text) {
  size_t text_size = text ? strlen(text) : 0;
  uint8_t *at = trace_reserve(1 + (count + 1) * MAX_NUMBER_SIZE + text_size);
  if (!at) return;
  *at++ = (uint8_t)head;
  for (size_t i = 0; i < count; i++) at = put_signed(at, numbers[i]);
  if (text) at = mempcpy(put_unsigned(at, text_size), text, text_size);
  trace_commit(at);
}

void trace_cut_short(const char *cause) {
  if (!cut_short) fprintf(stderr, "reprise: tracing stopped: %s\n", cause);
  cut_short = true;
}

void trace_close(void) {
  release_window();
  header->state = htole16(cut_short ? TRACE_CUT_SHORT : TRACE_CLOSED);
  add_to_crc(header, sizeof *header);
  header->checksum = htole32(~crc);
  munmap(header, sizeof *header);

  // The name is how the runner, which reads no binary, learns how the trace ended.
  char final_path[PATH_MAX + 8];
  int stem = (int)(strlen(path) - strlen(OPEN_SUFFIX));
  snprintf(final_path, sizeof final_path, "%.*s.%s", stem, path, cut_short ? "cut" : "closed");
  if (ftruncate(descriptor, (off_t)file_length) || close(descriptor) || rename(path, final_path)) {
    fprintf(stderr, "reprise: cannot close %s: %s\n", path, strerror(errno));
  }
}
