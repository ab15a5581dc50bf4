#include "model/frequencies.h"

#include <glib.h>
#include <math.h>

/* In bins. It keeps rounding from dropping a bin that lies on the edge of a band. */
static const double EDGE_TOLERANCE = 1e-9;

int first_bin_from(double frequency_hz, double duration_s) {
    return (int)ceil(frequency_hz * duration_s - EDGE_TOLERANCE);
}

int end_bin_after(double frequency_hz, double duration_s) {
    return (int)floor(frequency_hz * duration_s + EDGE_TOLERANCE) + 1;
}

Frequencies frequencies_create(int first_bin, int end_bin) {
    const int count = MAX(0, end_bin - first_bin);
    int *bins = g_new(int, count);
    for (int k = 0; k < count; k++) {
        bins[k] = first_bin + k;
    }
    return (Frequencies){count, bins};
}

void frequencies_free(Frequencies *frequencies) {
    g_free((int *)frequencies->bins);
}

static int count_below(Frequencies frequencies, double bin) {
    int low = 0;
    for (int high = frequencies.count; low < high;) {
        const int middle = (low + high) / 2;
        if (frequencies.bins[middle] < bin) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Frequencies frequencies_within(Frequencies frequencies, double lowest, double highest) {
    const int first = count_below(frequencies, lowest - EDGE_TOLERANCE);
    const int end = count_below(frequencies, highest + EDGE_TOLERANCE);
    return (Frequencies){MAX(end - first, 0), frequencies.bins + first};
}
