/* Numbers as people type them in Python: `2 * np.pi`, `1e3`, `-np.pi / 2`, `np.sqrt(2)`. */
#pragma once

#include <stdbool.h>

/* How deep brackets may nest in a user's value. */
enum { MAX_NESTING = 32 };

/* Whether the whole text is such an expression. */
bool arithmetic_value(const char *text, double *value);
