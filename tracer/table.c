#include "table.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "trace_file.h"

typedef struct {
  uint64_t key;
  uint64_t used;
  uint8_t value[];
} slot;

static size_t slot_size(const table *t) {
  return sizeof(slot) + (t->value_size + 7) / 8 * 8;
}

static slot *slot_at(const table *t, size_t index) {
  return (slot *)(void *)(t->slots + index * slot_size(t));
}

static size_t home_of(const table *t, uint64_t key) {
  return (size_t)((key * 0x9E3779B97F4A7C15u) >> 32) & (t->capacity - 1);
}

// The key's slot, or the free one where it would go.
static size_t index_of(const table *t, uint64_t key) {
  size_t index = home_of(t, key);
  while (slot_at(t, index)->used && slot_at(t, index)->key != key) {
    index = (index + 1) & (t->capacity - 1);
  }
  return index;
}

static bool grow(table *t) {
  table larger = *t;
  larger.capacity = t->capacity ? 2 * t->capacity : 64;
  larger.slots = calloc(larger.capacity, slot_size(t));
  if (!larger.slots) return false;
  for (size_t i = 0; i < t->capacity; i++) {
    const slot *old = slot_at(t, i);
    if (old->used) memcpy(slot_at(&larger, index_of(&larger, old->key)), old, slot_size(t));
  }
  free(t->slots);
  *t = larger;
  return true;
}

void *table_find(const table *t, uint64_t key) {
  if (!t->count) return NULL;
  slot *found = slot_at(t, index_of(t, key));
  return found->used ? found->value : NULL;
}

void *table_put(table *t, uint64_t key, const void *value) {
  if (2 * t->count >= t->capacity && !grow(t)) {
    trace_cut_short("out of memory");
    return NULL;
  }
  slot *place = slot_at(t, index_of(t, key));
  t->count += !place->used;
  place->key = key;
  place->used = true;
  return memcpy(place->value, value, t->value_size);
}

void table_remove(table *t, uint64_t key) {
  if (!t->count) return;
  size_t mask = t->capacity - 1;
  size_t hole = index_of(t, key);
  if (!slot_at(t, hole)->used) return;
  // Later entries move back into the hole, so that no search stops short of them.
  for (size_t i = (hole + 1) & mask; slot_at(t, i)->used; i = (i + 1) & mask) {
    if (((i - home_of(t, slot_at(t, i)->key)) & mask) >= ((i - hole) & mask)) {
      memcpy(slot_at(t, hole), slot_at(t, i), slot_size(t));
      hole = i;
    }
  }
  slot_at(t, hole)->used = false;
  t->count--;
}

void table_each(const table *t, void (*visit)(void *value)) {
  for (size_t i = 0; i < t->capacity; i++) {
    if (slot_at(t, i)->used) visit(slot_at(t, i)->value);
  }
}
