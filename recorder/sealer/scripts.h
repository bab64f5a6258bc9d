// Shells and Python take the whole environment at once, so the variables that a script reads are
// found in its text. So are the modules that it may import.
#pragma once

#include "table.h"

extern table imported_modules;

// Adds to usage.variables and to imported_modules from all code that the run was given or has read.
void scan_scripts(void);
