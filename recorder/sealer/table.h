// Records by a name, in the order in which they were added. The sealer is brief, and frees nothing.
#pragma once

#include <stddef.h>

// The first member of each record.
typedef struct table_entry {
  const char *name;
  struct table_entry *next;
} table_entry;

typedef struct {
  void *tree;
  table_entry *first, *last;
} table;

void *table_find(const table *records, const char *name);

// Adds a record of zeros if there is none.
void *table_get(table *records, const char *name, size_t size);

#define FOR_EACH(type, record, records)                \
  for (type *record = (type *)(records).first; record; \
       record = (type *)((table_entry *)record)->next)

__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

// The whole of a file with a NUL after it, or NULL.
char *read_file(const char *path, size_t *size);
