// The factor `listing`: the order in which a folder's names come. Only a hash of each is recorded.
#pragma once

// Reads the next entry with readdir or readdir64, which is `read_next`.
void *take_entry(void *listing, void *(*read_next)(void *), const void *caller);
