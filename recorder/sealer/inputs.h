// Decides which of the paths that a run used are its inputs, and states the facts about them.
#pragma once

// Returns the first file that the run was given from beside the campaign and has read, or NULL.
const char *state_inputs(void);

// How the record names a path in the mirror: from the campaign's folder.
const char *relative_name(const char *mirrored);
