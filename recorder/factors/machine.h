// The factor `machine`: figures about the process and the machine, from calls and from the kernel's
// files. Of a file only the figures are recorded and held. The rest, such as the addresses
// in it, has to stay true.
#pragma once

#include <stddef.h>

typedef struct figure_file figure_file;

// NULL unless the file at this path of the kernel's has figures.
const figure_file *find_figure_file(const char *path);

// Returns a copy of its text, to be freed, with the figures that the program is to get.
char *take_figures(const figure_file *file, const char *text, size_t *size);
