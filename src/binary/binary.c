#include "binary/binary.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <math.h>

#include "base/vector3.h"

bool spin_lies_along_orbit(double magnitude, double tilt) {
    return magnitude == 0 || tilt == 0 || tilt == M_PI;
}

void binary_from_parameters(const Parameters *parameters, double reference_frequency_hz,
                            Binary *binary, View *view) {
    const Parameters *p = parameters;
    *binary = (Binary){.mass_1_msun = p->mass_1, .mass_2_msun = p->mass_2};
    *view = (View){.iota = p->theta_jn, .phi_ref = p->phase};
    if (spin_lies_along_orbit(p->a_1, p->tilt_1) && spin_lies_along_orbit(p->a_2, p->tilt_2)) {
        binary->spin_1[2] = p->a_1 * cos(p->tilt_1);
        binary->spin_2[2] = p->a_2 * cos(p->tilt_2);
        return;
    }
    double *s1 = binary->spin_1;
    double *s2 = binary->spin_2;
    XLALSimInspiralTransformPrecessingNewInitialConditions(
        &view->iota, &s1[0], &s1[1], &s1[2], &s2[0], &s2[1], &s2[2], p->theta_jn, p->phi_jl,
        p->tilt_1, p->tilt_2, p->phi_12, p->a_1, p->a_2, p->mass_1 * LAL_MSUN_SI,
        p->mass_2 * LAL_MSUN_SI, reference_frequency_hz, p->phase);
}

bool binary_is_physical(const Binary *binary) {
    return binary->mass_1_msun > 0 && binary->mass_2_msun > 0 &&
           isfinite(binary->mass_1_msun + binary->mass_2_msun) &&
           vector3_length(vector3_load(binary->spin_1)) <= 1 &&
           vector3_length(vector3_load(binary->spin_2)) <= 1;
}

bool binary_is_aligned(const Binary *binary) {
    const double rounding = 1e-12; /* a tilt of pi, as a double, leaves a little in the plane */
    return hypot(binary->spin_1[0], binary->spin_1[1]) < rounding &&
           hypot(binary->spin_2[0], binary->spin_2[1]) < rounding;
}
