// Wrappers of the calls that read, for the random devices and the kernel's files of figures.
#pragma once

// What is behind a descriptor is looked at once, and again after these.
void forget_read_descriptor(int descriptor);
void forget_read_descriptors(void);

// Has the C library's streams read through the wrappers too.
void reads_start(void);
