#include "likelihood/nodes.h"

#include <math.h>

#include "binary/masses.h"

/* The harmonic whose length sets the density. At a given frequency it is the longest that carries
 * much power, and six times as long as the dominant one. */
static const double LONGEST_HARMONIC = 4;
/* Where in that length the interpolation is most exact: between harmonics 2 and 3. */
static const double CENTRE_SHARE = 0.25;
static const double NODES_PER_CYCLE = 3.4;
/* The ringdown's line is about 1/(100 M) wide. */
static const double MERGER_LENGTH_IN_MASSES = 300;
/* No model has power far above this, in units of 1/M. */
static const double HIGHEST_MASS_FREQUENCY = 0.3;
static const double NODES_PER_E_FOLD = 24;
/* Nodes crowd towards both ends, where the interpolation is one-sided. */
static const double END_CROWDING = 0.3;

static double longest_time_s(const Coverage *coverage, double frequency_hz) {
    return chirp_time_s(coverage->lowest_chirp_mass_s, 2 * frequency_hz / LONGEST_HARMONIC);
}

static double nodes_per_hz(const Coverage *coverage, double frequency_hz) {
    const double beyond = frequency_hz * coverage->lowest_total_mass_s / HIGHEST_MASS_FREQUENCY;
    const double merger_s =
        MERGER_LENGTH_IN_MASSES * coverage->highest_total_mass_s / fmax(1, pow(beyond, 4));
    return coverage->fineness * (NODES_PER_CYCLE * longest_time_s(coverage, frequency_hz) +
                                 merger_s + NODES_PER_E_FOLD / frequency_hz);
}

int nodes_choose(const Coverage *coverage, double duration_s, int first_bin, int end_bin,
                 int *bins) {
    const int last_bin = end_bin - 1;
    int count = 0;
    for (double at = first_bin; lround(at) < last_bin;) {
        bins[count++] = (int)lround(at);
        const double to_end = fmin(at - first_bin, last_bin - at);
        const double spacing = duration_s / nodes_per_hz(coverage, at / duration_s);
        at += fmax(1, fmin(spacing, END_CROWDING * to_end));
    }
    bins[count++] = last_bin;
    return count;
}

double nodes_centring_turns(const Coverage *coverage, double frequency_hz) {
    return -CENTRE_SHARE * 0.6 * frequency_hz * longest_time_s(coverage, frequency_hz);
}
