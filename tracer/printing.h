// Notes whether this rank prints. Where only one does, the order of the printed lines is its own.
#pragma once

// Call it once the rank is known.
void printing_start(void);
