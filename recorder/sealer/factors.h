// Joins what the run's processes have taken from outside into one file.
#pragma once

void join_factors(void);
