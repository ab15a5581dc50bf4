/* Digests of what was read from users' files, so that new content under an old name is noticed. */
#pragma once

#include <glib.h>

/* Rounds each to the precision of a float, since another processor may differ in the last digits.
 */
void digest_numbers(GChecksum *digest, const double *numbers, size_t count);
