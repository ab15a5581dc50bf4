/* What follows from a binary's masses alone. */
#pragma once

#include <math.h>

static inline double symmetric_from_ratio(double mass_ratio) {
    return mass_ratio / ((1 + mass_ratio) * (1 + mass_ratio));
}

static inline double ratio_from_symmetric(double eta) {
    const double discriminant = 1 - 4 * eta;
    /* Equal masses, written with a few digits, can land just beyond 1/4. */
    const double delta = discriminant < 0 && discriminant > -1e-4 ? 0 : sqrt(discriminant);
    return (1 - delta) / (1 + delta);
}

/* The Newtonian time until the merger, from a frequency of the (2,2) mode. */
static inline double chirp_time_s(double chirp_mass_s, double frequency_hz) {
    return 5.0 / 256 * chirp_mass_s * pow(M_PI * chirp_mass_s * frequency_hz, -8.0 / 3);
}
