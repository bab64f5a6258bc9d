// The factor `memory`: what a program finds in memory that it has not set, and where blocks lie.
// Ordinary runs get all of that as it comes.
#pragma once

// After aspects_start.
void memory_start(void);

// Gives the unused part of this thread's stack the run's filling, if it has one.
void fill_fresh_stack(void);
