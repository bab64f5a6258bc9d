#include "regions.h"

#include <string.h>

#include "../library/notes.h"
#include "../run_places.h"
#include "aspects.h"
#include "modules.h"
#include "process_files.h"
#include "streams.h"

// The table stays half empty, so that a search in it is short. Further regions are left alone.
enum { SLOTS = 8192, MOST_REGIONS = SLOTS / 2 };
enum { BYTES_OF_ORDERS = WATCHED_INSTANCES * WATCHED_STRETCHES * sizeof(stretch) };

typedef struct {
  const void *body;
  // What follows it has been filled in.
  bool is_ready;
  bool has_whole_team;
  unsigned instances;
  team_order first;
} region;

static region regions[SLOTS];
static unsigned region_count;
static THREAD_LOCAL const void *starting;

const void *starting_region(void) {
  return starting;
}

// The region's own, or else the empty one where it belongs.
static region *slot_for(const void *body) {
  for (size_t at = (uintptr_t)body / 16;; at++) {
    const void *found = __atomic_load_n(&regions[at % SLOTS].body, __ATOMIC_RELAXED);
    if (!found || found == body) return &regions[at % SLOTS];
  }
}

// The same in every run, even if the regions start in another order.
static uint64_t key_of(const void *body) {
  module owner = module_at(body);
  return hash_of(owner.path ? last_name(owner.path) : "", (uintptr_t)body - owner.start);
}

static stretch *add_orders(uint64_t key) {
  chunk *added = add_chunk(BYTES_OF_ORDERS);
  if (!added) return NULL;
  added->key = key;
  added->channel = THREAD_PLACES;
  added->count = added->used = BYTES_OF_ORDERS;
  return (stretch *)added->bytes;
}

static void fill_in(region *fresh) {
  unsigned number = __atomic_fetch_add(&region_count, 1, __ATOMIC_RELAXED);
  uint64_t key = key_of(fresh->body);
  // This also opens the record.
  held_bytes held = find_held_stream(key, THREAD_PLACES);
  starting = fresh->body;
  bool is_reversed =
      varies_call_numbered(THREAD_ORDER, number) && held.end - held.next >= BYTES_OF_ORDERS;
  fresh->first = new_order(add_orders(key), is_reversed ? (const void *)held.next : NULL);
  fresh->has_whole_team = varies_call_numbered(THREAD_TEAMS, number);
  starting = NULL;
  __atomic_store_n(&fresh->is_ready, true, __ATOMIC_RELEASE);
}

// NULL if it is not the program's, or there is no room.
static region *region_of(const void *body, const void *caller) {
  region *slot = slot_for(body);
  if (__atomic_load_n(&slot->body, __ATOMIC_RELAXED) == body) return slot;
  if (__atomic_load_n(&region_count, __ATOMIC_RELAXED) >= MOST_REGIONS || !factors_enter(caller)) {
    return NULL;
  }
  bool is_first = __atomic_compare_exchange_n(&slot->body, &(const void *){NULL}, body, false,
                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  if (is_first) fill_in(slot);
  recorder_leave();
  return is_first ? slot : region_of(body, caller);
}

static team_order order_of_next_instance(region *started) {
  if (!started->first.recorded ||
      __atomic_load_n(&started->instances, __ATOMIC_RELAXED) >= WATCHED_INSTANCES) {
    return (team_order){0};
  }
  unsigned instance = __atomic_fetch_add(&started->instances, 1, __ATOMIC_RELAXED);
  if (instance >= WATCHED_INSTANCES) return (team_order){0};
  team_order order = started->first;
  order.recorded += instance * WATCHED_STRETCHES;
  if (order.reversed) order.reversed += instance * WATCHED_STRETCHES;
  return order;
}

instance_plan plan_instance(const void *body, const void *caller, bool is_watchable) {
  region *started = region_of(body, caller);
  if (!started) return (instance_plan){0};
  // To wait for the thread that fills it in could mean to wait for the loader's lock.
  bool is_ready = __atomic_load_n(&started->is_ready, __ATOMIC_ACQUIRE);
  instance_plan plan = {.gets_one_thread =
                            is_varied(THREAD_TEAMS) && !(is_ready && started->has_whole_team)};
  if (is_ready && is_watchable) plan.order = order_of_next_instance(started);
  return plan;
}

void forget_regions(void) {
  if (region_count) memset(regions, 0, sizeof regions);
  region_count = 0;
}
