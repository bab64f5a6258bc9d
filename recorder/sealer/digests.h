// The SHA-256 of files. A results directory remembers each by the file's inode, size and times, so
// that a large input is read once for all runs and cells.
#pragma once

// Asks for a file's digest. It is stored at the latest by digests_finish, unless it cannot be read.
void digests_request(const char *path, const char **digest);
void digests_finish(void);
