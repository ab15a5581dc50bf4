#include "base/sort.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1U << DIGIT_BITS };

/* Whole numbers in the same order as the doubles: flip the sign, and a negative one's other bits.
 */
static unsigned digit(double value, unsigned shift) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t key = bits >> 63U ? ~bits : bits | UINT64_C(1) << 63U;
    return (unsigned)(key >> shift) % DIGIT_VALUES;
}

static void sort_by_digit(const double *from, double *to, int count, unsigned shift) {
    int starts[DIGIT_VALUES + 1] = {0};
    for (int i = 0; i < count; i++) {
        starts[digit(from[i], shift) + 1]++;
    }
    for (int i = 0; i < DIGIT_VALUES; i++) {
        starts[i + 1] += starts[i];
    }
    for (int i = 0; i < count; i++) {
        to[starts[digit(from[i], shift)]++] = from[i];
    }
}

/* A radix sort: at 100,000 samples, comparison sorts would be most of what a command costs. */
void sort_numbers(double *values, int count) {
    g_autofree double *spare = g_new0(double, count + 1);
    for (unsigned shift = 0; shift < 64; shift += 2 * DIGIT_BITS) {
        sort_by_digit(values, spare, count, shift);
        sort_by_digit(spare, values, count, shift + DIGIT_BITS);
    }
}
