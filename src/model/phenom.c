#include "model/phenom.h"

#include <lal/LALSimIMRPhenomXUtilities.h>
#include <string.h>

#include "base/polynomial.h"
#include "model/spin_precession.h"

Binary phenom_exchanged(const Binary *binary) {
    Binary exchanged = {.mass_1_msun = binary->mass_2_msun, .mass_2_msun = binary->mass_1_msun};
    memcpy(exchanged.spin_1, binary->spin_2, sizeof exchanged.spin_1);
    memcpy(exchanged.spin_2, binary->spin_1, sizeof exchanged.spin_2);
    return exchanged;
}

static double mass_difference(const Binary *binary) {
    return (binary->mass_1_msun - binary->mass_2_msun) /
           (binary->mass_1_msun + binary->mass_2_msun);
}

double phenom_orbital_momentum(const Binary *binary, double v, OrbitalMomentum momentum) {
    const double delta = mass_difference(binary);
    const double eta = (1 - delta * delta) / 4;
    const double sum = binary->spin_1[2] + binary->spin_2[2];
    const double difference = delta * (binary->spin_1[2] - binary->spin_2[2]);
    const bool msa = momentum == MOMENTUM_MSA;
    const double terms[] = {
        1,
        0,
        1.5 + eta / 6,
        (5 * eta * sum - (msa ? 7 : 10) * (sum + difference)) / 6,
        (81 + eta * (eta - 57)) / 24,
        msa ? (sum * (-1650 + eta * (1336 + 28 * eta)) + difference * (511 * eta - 1650)) / 600
            : -7 * (sum * (72 + eta * (2 * eta - 121)) + difference * (72 - 31 * eta)) / 144,
        (10935 + eta * (2214 * M_PI * M_PI - 62001 + eta * (1674 + 7 * eta))) / 1296,
    };
    return eta / v * polynomial(v, sizeof terms / sizeof *terms, terms);
}

double phenom_final_spin(const Binary *binary, const double *state) {
    const double delta = mass_difference(binary);
    const Vector3 normal = vector3_load(state + ORBIT_NORMAL);
    const Vector3 spin_1 = vector3_load(state + SPIN_1);
    const Vector3 spin_2 = vector3_load(state + SPIN_2);
    const double along = XLALSimIMRPhenomXFinalSpin2017(
        (1 - delta * delta) / 4, vector3_dot(normal, spin_1) / whole_power((1 + delta) / 2, 2),
        vector3_dot(normal, spin_2) / whole_power((1 - delta) / 2, 2));
    const double across = vector3_length(vector3_cross(normal, vector3_mix(1, spin_1, 1, spin_2)));
    return copysign(fmin(hypot(along, across), 1), along);
}
