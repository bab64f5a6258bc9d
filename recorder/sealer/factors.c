#include "factors.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../factor_format.h"
#include "usage.h"

#define SIGNATURE "RPRF"
enum { FORMAT = 1 };

static const struct {
  uint64_t factor, nature, unit_ns;
} CHANNELS[] = {
#define CHANNEL(name, factor, nature, unit_ns) {factor, nature, unit_ns},
#include "../factors/channels.def"
#undef CHANNEL
};

static FILE *out;

static void write_number(uint64_t number) {
  uint8_t bytes[LONGEST_NUMBER];
  fwrite(bytes, 1, put_number(bytes, number), out);
}

static bool is_same_stream(const chunk *a, const chunk *b) {
  return a->key == b->key && a->channel == b->channel;
}

// A stream's chunks lie in the file in their order.
static int by_stream(const void *one, const void *other) {
  const chunk *a = *(chunk *const *)one, *b = *(chunk *const *)other;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return a->channel != b->channel ? (int)(a->channel - b->channel) : a < b ? -1 : 1;
}

// A process may have been killed at any point.
static size_t find_chunks(const char *bytes, size_t size, const chunk **found) {
  size_t count = 0;
  for (size_t at = sizeof(process_head); at + sizeof(chunk) <= size;) {
    const chunk *next = (const chunk *)(bytes + at);
    at += sizeof *next + next->room;
    if (!next->room || at > size || next->used > next->room || next->channel >= CHANNEL_COUNT)
      break;
    if (next->used) found[count++] = next;
  }
  qsort(found, count, sizeof *found, by_stream);
  return count;
}

static void write_stream(const chunk **chunks, size_t count) {
  const chunk *last = chunks[count - 1];
  size_t size = 0;
  for (size_t i = 0; i < count; i++) size += chunks[i]->used;
  uint64_t head[] = {last->key,
                     last->channel,
                     CHANNELS[last->channel].factor,
                     CHANNELS[last->channel].nature,
                     CHANNELS[last->channel].unit_ns,
                     last->count,
                     zigzag(last->last),
                     size};
  for (size_t i = 0; i < sizeof head / sizeof *head; i++) write_number(head[i]);
  for (size_t i = 0; i < count; i++) fwrite(chunks[i]->bytes, 1, chunks[i]->used, out);
}

static void write_process(const char *name, const char *bytes, size_t size) {
  const process_head *head = (const process_head *)bytes;
  const chunk **chunks = malloc((size / sizeof(chunk) + 1) * sizeof *chunks);
  if (!chunks) err(EXIT_FAILURE, "%s", name);
  size_t count = find_chunks(bytes, size, chunks), streams = 0;
  for (size_t i = 0; i < count; i++) streams += i == 0 || !is_same_stream(chunks[i - 1], chunks[i]);
  write_number(strlen(name));
  fputs(name, out);
  write_number(head->flags);
  write_number(head->process_id);
  write_number(streams);
  for (size_t first = 0, end = 1; first < count; end++) {
    if (end < count && is_same_stream(chunks[first], chunks[end])) continue;
    write_stream(chunks + first, end - first);
    first = end;
  }
  free(chunks);
}

static int is_file(const struct dirent *entry) {
  return *entry->d_name != '.';
}

void join_factors(void) {
  char *folder = formatted("%s/" TAKEN_FOLDER, places.attempt);
  struct dirent **entries;
  int count = scandir(folder, &entries, is_file, alphasort);
  if (count < 0) return;
  // Random bytes may be someone's key.
  char *joined = formatted("%s/" FACTORS_FILE, places.attempt);
  out = fdopen(open(joined, O_WRONLY | O_CREAT | O_TRUNC, 0600), "w");
  if (!out) err(EXIT_FAILURE, "%s", joined);
  fputs(SIGNATURE, out);
  write_number(FORMAT);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    char *path = formatted("%s/%s", folder, name);
    size_t size = 0;
    char *bytes = ends_with(name, STARTS_ENDING) ? NULL : read_file(path, &size);
    if (bytes && size >= sizeof(process_head)) write_process(name, bytes, size);
    free(bytes);
    unlink(path);
  }
  // No name is empty, so this shows that the file is whole.
  write_number(0);
  if (ferror(out) || fclose(out)) err(EXIT_FAILURE, "%s", joined);
  rmdir(folder);
  unlink(formatted("%s/" HELD_FOLDER, places.attempt));
}
