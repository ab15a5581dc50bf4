#include "io/data/digest.h"

#include <stdint.h>
#include <string.h>

/* A double's upper bits are kept, since a noise power is beyond the range of a float. */
enum { DROPPED_BITS = 29, BLOCK = 512 };

void digest_numbers(GChecksum *digest, const double *numbers, size_t count) {
    for (size_t first = 0; first < count; first += BLOCK) {
        uint64_t bits[BLOCK];
        const size_t size = MIN(BLOCK, count - first);
        memcpy(bits, numbers + first, size * sizeof *bits);
        for (size_t i = 0; i < size; i++) {
            bits[i] = (bits[i] + (UINT64_C(1) << (DROPPED_BITS - 1U))) >> (unsigned)DROPPED_BITS;
        }
        g_checksum_update(digest, (const guchar *)bits, (gssize)(size * sizeof *bits));
    }
}
