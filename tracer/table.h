// A hash table from 64-bit keys to values of one size, kept inline.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  size_t value_size;
  size_t capacity;
  size_t count;
  uint8_t *slots;
} table;

#define TABLE_OF(type) \
  { sizeof(type), 0, 0, NULL }

// MPI handles are pointers in some libraries and integers in others.
#define HANDLE_KEY(handle) ((uint64_t)(uintptr_t)(handle))

// A value's address holds until the next put or remove.
void *table_find(const table *t, uint64_t key);

// Returns the stored copy; NULL when memory ran out, which stops tracing.
void *table_put(table *t, uint64_t key, const void *value);
void table_remove(table *t, uint64_t key);
void table_each(const table *t, void (*visit)(void *value));
