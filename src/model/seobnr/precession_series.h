/* The post-Newtonian series of the spin-precession equations, averaged over an orbit: section IV
 * of Khalil. v is the cube root of the orbital frequency, l the unit normal to the orbit, and S_i
 * the spins. With these series,
 *
 *   dS_1/dt = v^5 (TURN_1 l x S_1 + SPIN_SPIN S_1 x S_2), and likewise with 1 and 2 exchanged;
 *   dl/dt   = v^5 (TILT_1 l x S_1 + TILT_2 l x S_2 + TILT_SPIN_SPIN S_1 x S_2), normal to l;
 *   dv/dt   = 32/5 nu v^9 (CHIRP - 1712/105 v^6 ln v);
 *   L       = (ALONG_NORMAL / v - 128/3 nu^2 v^7 ln v) l + ALONG_SPIN_1 S_1 + ALONG_SPIN_2 S_2. */
#pragma once

#include "base/vector3.h"
#include "model/seobnr/masses.h"

enum { TURN_1, TURN_2, SPIN_SPIN, TILT_1, TILT_2, TILT_SPIN_SPIN, CHIRP };
enum { ALONG_NORMAL, ALONG_SPIN_1, ALONG_SPIN_2 };
enum { SERIES_LANES = 8, SERIES_ORDERS = 9 };

/* What a term holds beside a power of v. The squares of the spins are constants. */
enum { NO_SPIN, L_S1, L_S2, L_S1_SQUARED, L_S2_SQUARED, L_S1_L_S2, S1_S2, SPIN_FACTORS };

/* Several series, side by side in the lanes of a vector. */
typedef struct {
    double term[SPIN_FACTORS][SERIES_ORDERS][SERIES_LANES];
} SeriesSet;

/* `square` holds each S_i . S_i. */
void eob_rate_series(Masses masses, const double square[2], SeriesSet *set);
void eob_momentum_series(Masses masses, const double square[2], SeriesSet *set);

/* For spins in a frame whose z axis is l. */
static inline void series_values(const SeriesSet *set, double v, Vector3 s1, Vector3 s2,
                                 double values[restrict SERIES_LANES]) {
    const double factors[SPIN_FACTORS] = {
        1, s1.z, s2.z, s1.z * s1.z, s2.z * s2.z, s1.z * s2.z, vector3_dot(s1, s2)};
#pragma omp simd
    for (int lane = 0; lane < SERIES_LANES; lane++) {
        double sum = 0;
#pragma GCC unroll 8
        for (int factor = 0; factor < SPIN_FACTORS; factor++) {
            double series = set->term[factor][SERIES_ORDERS - 1][lane];
#pragma GCC unroll 8
            for (int order = SERIES_ORDERS - 2; order >= 0; order--) {
                series = series * v + set->term[factor][order][lane];
            }
            sum += factors[factor] * series;
        }
        values[lane] = sum;
    }
}
