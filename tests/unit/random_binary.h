/* Binaries drawn over a prior, for the models' tests and timings. */
#pragma once

#include <math.h>

#include "base/random.h"
#include "binary/binary.h"

/* Spins are isotropic and up to 0.99. The mass ratio is uniform in its logarithm. */
static inline Parameters random_binary(Random *random, double total_msun, double least_mass_ratio) {
    const double mass_ratio = pow(least_mass_ratio, random_uniform(random));
    Parameters p = {.mass_1 = total_msun / (1 + mass_ratio),
                    .mass_2 = total_msun * mass_ratio / (1 + mass_ratio)};
    p.a_1 = 0.99 * random_uniform(random);
    p.a_2 = 0.99 * random_uniform(random);
    p.tilt_1 = acos(2 * random_uniform(random) - 1);
    p.tilt_2 = acos(2 * random_uniform(random) - 1);
    p.theta_jn = acos(2 * random_uniform(random) - 1);
    p.phi_12 = 2 * M_PI * random_uniform(random);
    p.phi_jl = 2 * M_PI * random_uniform(random);
    p.phase = 2 * M_PI * random_uniform(random);
    return p;
}

/* Turns each spin to the nearer direction along the orbit's normal. */
static inline void align_spins(Parameters *p) {
    p->tilt_1 = p->tilt_1 < M_PI_2 ? 0 : M_PI;
    p->tilt_2 = p->tilt_2 < M_PI_2 ? 0 : M_PI;
}
