#include "io/prior/standard.h"

#include "base/names.h"
#include "io/text/number.h"

/* The figures of bilby's default prior on binary black holes. */
const char DEFAULT_PRIOR[] = "chirp_mass = UniformInComponentsChirpMass(25, 100)\n"
                             "mass_ratio = UniformInComponentsMassRatio(0.125, 1)\n"
                             "mass_1 = Constraint(5, 100)\n"
                             "mass_2 = Constraint(5, 100)\n"
                             "a_1 = Uniform(0, 0.99)\n"
                             "a_2 = Uniform(0, 0.99)\n"
                             "tilt_1 = Sine()\n"
                             "tilt_2 = Sine()\n"
                             "theta_jn = Sine()\n"
                             "dec = Cosine()\n"
                             "phi_12 = Uniform(0, 2 * pi, boundary='periodic')\n"
                             "phi_jl = Uniform(0, 2 * pi, boundary='periodic')\n"
                             "phase = Uniform(0, 2 * pi, boundary='periodic')\n"
                             "ra = Uniform(0, 2 * pi, boundary='periodic')\n"
                             "psi = Uniform(0, pi, boundary='periodic')\n"
                             "luminosity_distance = UniformSourceFrame(100, 5000)\n";

/* The figures in which bilby_pipe's named priors depart from that one. */
static const struct {
    const char *name;
    double chirp_mass[2], heaviest_msun, fastest_spin, distance_mpc[2];
} NAMED_PRIORS[] = {
    {"high_mass", {25, 175}, 200, 0.99, {100, 7000}},
    {"4s", {12.299703, 45}, 1000, 0.88, {10, 10000}},
    {"8s", {7.932707, 14.759644}, 1000, 0.8, {10, 5000}},
    {"16s", {5.141979, 9.519249}, 1000, 0.8, {10, 4000}},
    {"32s", {3.346569, 6.170374}, 1000, 0.8, {10, 3000}},
    {"64s", {2.184345, 4.015883}, 1000, 0.8, {5, 2000}},
    {"128s", {1.420599, 2.602169}, 1000, 0.8, {1, 500}},
};

char *named_prior(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED_PRIORS); i++) {
        if (same_name(name, NAMED_PRIORS[i].name)) {
            return g_strdup_printf(
                "%s chirp_mass = Uniform(%s, %s), mass_ratio = Uniform(0.125, 1), "
                "mass_1 = Constraint(1.001398, %s), mass_2 = Constraint(1.001398, %s), "
                "a_1 = Uniform(0, %s), a_2 = Uniform(0, %s), "
                "luminosity_distance = UniformSourceFrame(%s, %s)",
                DEFAULT_PRIOR, decimal(NAMED_PRIORS[i].chirp_mass[0]).digits,
                decimal(NAMED_PRIORS[i].chirp_mass[1]).digits,
                decimal(NAMED_PRIORS[i].heaviest_msun).digits,
                decimal(NAMED_PRIORS[i].heaviest_msun).digits,
                decimal(NAMED_PRIORS[i].fastest_spin).digits,
                decimal(NAMED_PRIORS[i].fastest_spin).digits,
                decimal(NAMED_PRIORS[i].distance_mpc[0]).digits,
                decimal(NAMED_PRIORS[i].distance_mpc[1]).digits);
        }
    }
    return NULL;
}
