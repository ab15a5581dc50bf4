/* Elementary functions that libmvec lacks. They are inline and have no branch, so they vectorise.
 */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/polynomial.h"

/* x^(-1/3), to rounding, for a positive and normal x. */
static inline double inverse_cube_root(double x) {
    /* A double's bits are nearly linear in its logarithm, so a third of them gives the root to 4%.
     */
    union {
        double value;
        uint64_t bits;
    } guess = {x};
    guess.bits = 0x553ef0ff00000000U - (guess.bits >> 32) * (UINT32_MAX / 3);
    double root = guess.value;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const double miss = 1 - x * root * (root * root);
        root += root * miss * POLYNOMIAL(miss, 1. / 3, 2. / 9, 14. / 81); /* (1 - miss)^(-1/3) */
    }
    return root;
}

static inline double cube_root(double x) {
    const double inverse = inverse_cube_root(x);
    return x * inverse * inverse;
}

/* atan2(y, x), to 1e-12. It is the Taylor series about the nearest multiple of pi / 4. */
static inline double arc_tangent(double y, double x) {
    const long steep = fabs(y) > fabs(x);
    const double low = steep ? fabs(x) : fabs(y);
    const double high = steep ? fabs(y) : fabs(x);
    const long diagonal = low > (M_SQRT2 - 1) * high;
    const double t = (diagonal ? low - high : low) / (diagonal ? low + high : high + 1e-300);
    const double octant =
        (diagonal ? M_PI_4 : 0) + t * POLYNOMIAL(t * t, 1, -1. / 3, 1. / 5, -1. / 7, 1. / 9,
                                                 -1. / 11, 1. / 13, -1. / 15, 1. / 17, -1. / 19,
                                                 1. / 21, -1. / 23, 1. / 25, -1. / 27);
    const double quadrant = steep ? M_PI_2 - octant : octant;
    return copysign(x < 0 ? M_PI - quadrant : quadrant, y);
}
