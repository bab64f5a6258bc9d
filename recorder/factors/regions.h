// The parallel regions of a process, and what this run does to each.
//
// A region is a place in the code, known by the function that the compiler has made of its body.
// For the aspects of threads it is one call, however often it runs. Regions are numbered in the
// order of their first start.
#pragma once

#include <stdbool.h>

#include "thread_order.h"

typedef struct {
  bool gets_one_thread;
  team_order order;
} instance_plan;

// For the thread that starts an instance. One that is not `watchable` has no order.
instance_plan plan_instance(const void *body, const void *caller, bool is_watchable);

// The body of the region about which this thread is asking the aspects, or else NULL.
const void *starting_region(void);

// In the child of a fork.
void forget_regions(void);
