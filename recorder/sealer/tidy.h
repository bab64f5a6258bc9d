// Turns a run's mirror into its work/ and outside/, without what the run was merely given.
#pragma once

// frozen_files is the copy of the folder that a frozen mirror began with. Returns the name of a
// large file that the run has changed for all runs, or NULL.
const char *tidy_attempt(const char *frozen_files);
