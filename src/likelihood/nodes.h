/* The few frequencies from which a waveform can be interpolated. They lie as densely as the signal
 * is long at each frequency (Vinciguerra et al., arXiv:1703.02062), so that they serve every
 * binary of a range of masses and need no reference waveform. */
#pragma once

/* The binaries that one set of nodes serves. Masses are in seconds. */
typedef struct {
    double lowest_chirp_mass_s;
    double lowest_total_mass_s, highest_total_mass_s;
    double fineness; /* scales every density */
} Coverage;

/* Fills `bins`, which has room for the whole band, and returns how many. Both ends are nodes. */
int nodes_choose(const Coverage *coverage, double duration_s, int first_bin, int end_bin,
                 int *bins);

/* A phase, in turns, whose removal centres the signal's harmonics in time. */
double nodes_centring_turns(const Coverage *coverage, double frequency_hz);
