/* Between Parameters and the other sets of quantities that describe the same binary. */
#include "base/angle.h"
#include "binary/masses.h"
#include "binary/quantity.h"

#include <glib.h>
#include <gsl/gsl_poly.h>
#include <lal/LALSimInspiral.h>
#include <math.h>

static const struct {
    Quantity detector, source;
} MASS_FRAMES[] = {
    {MASS_1, MASS_1_SOURCE},
    {MASS_2, MASS_2_SOURCE},
    {CHIRP_MASS, CHIRP_MASS_SOURCE},
    {TOTAL_MASS, TOTAL_MASS_SOURCE},
};

Point point_unknown(void) {
    Point point;
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        point.value[i] = NAN;
    }
    return point;
}

static void fill(double *unknown, double value) {
    if (isnan(*unknown)) {
        *unknown = value;
    }
}

/* The other mass, from m^3 m'^3 = Mc^5 (m + m'), which has one positive root. */
static double companion_mass(double mass, double chirp_mass) {
    const double k = pow(chirp_mass / mass, 5);
    double roots[3] = {NAN, NAN, NAN};
    const int count = gsl_poly_solve_cubic(0, -k, -k, &roots[0], &roots[1], &roots[2]);
    return mass * roots[count - 1];
}

static void fill_masses(double *v) {
    for (size_t i = 0; i < G_N_ELEMENTS(MASS_FRAMES); i++) {
        fill(&v[MASS_FRAMES[i].detector], v[MASS_FRAMES[i].source] * (1 + v[REDSHIFT]));
    }
    fill(&v[MASS_1], v[TOTAL_MASS] - v[MASS_2]);
    fill(&v[MASS_2], v[TOTAL_MASS] - v[MASS_1]);
    if (!isnan(v[MASS_1] + v[MASS_2])) {
        return;
    }
    if (isnan(v[MASS_RATIO])) {
        fill(&v[SYMMETRIC_MASS_RATIO], pow(v[CHIRP_MASS] / v[TOTAL_MASS], 5.0 / 3));
        v[MASS_RATIO] = ratio_from_symmetric(v[SYMMETRIC_MASS_RATIO]);
    }
    const double q = v[MASS_RATIO];
    if (isnan(q)) {
        fill(&v[MASS_1], companion_mass(v[MASS_2], v[CHIRP_MASS]));
        fill(&v[MASS_2], companion_mass(v[MASS_1], v[CHIRP_MASS]));
        return;
    }
    fill(&v[MASS_1], v[MASS_2] / q);
    fill(&v[MASS_1], v[TOTAL_MASS] / (1 + q));
    fill(&v[MASS_1], v[CHIRP_MASS] * pow((1 + q) / (q * q * q), 0.2));
    fill(&v[MASS_2], v[MASS_1] * q);
}

/* The quantities that can describe one spin. */
typedef struct {
    Quantity magnitude, tilt, cos_tilt, aligned, in_plane, x, y, z;
} SpinQuantities;

static const SpinQuantities SPINS[] = {
    {A_1, TILT_1, COS_TILT_1, CHI_1, CHI_1_IN_PLANE, SPIN_1X, SPIN_1Y, SPIN_1Z},
    {A_2, TILT_2, COS_TILT_2, CHI_2, CHI_2_IN_PLANE, SPIN_2X, SPIN_2Y, SPIN_2Z},
};

static void fill_spin(double *v, const SpinQuantities *spin) {
    if (!isnan(v[spin->cos_tilt])) {
        fill(&v[spin->tilt], acos(v[spin->cos_tilt]));
    }
    if (v[spin->magnitude] == 0) {
        fill(&v[spin->tilt], 0);
    }
    if (!isnan(v[spin->magnitude] + v[spin->tilt])) {
        return;
    }
    fill(&v[spin->aligned], v[spin->z]);
    fill(&v[spin->in_plane], hypot(v[spin->x], v[spin->y]));
    if (isnan(v[spin->magnitude]) && isnan(v[spin->tilt]) && isnan(v[spin->x]) &&
        isnan(v[spin->y])) {
        fill(&v[spin->in_plane], 0); /* a component along the orbit, alone, is the whole spin */
    }
    fill(&v[spin->magnitude], hypot(v[spin->in_plane], v[spin->aligned]));
    fill(&v[spin->tilt], atan2(v[spin->in_plane], v[spin->aligned]));
    fill(&v[spin->tilt], acos(v[spin->aligned] / v[spin->magnitude]));
}

static void fill_angles(double *v, double reference_frequency_hz) {
    if (!isnan(v[COS_THETA_JN])) {
        fill(&v[THETA_JN], acos(v[COS_THETA_JN]));
    }
    if (spin_lies_along_orbit(v[A_1], v[TILT_1]) && spin_lies_along_orbit(v[A_2], v[TILT_2])) {
        fill(&v[PHI_12], 0);
        fill(&v[PHI_JL], 0);
        fill(&v[THETA_JN], v[IOTA]);
    }
    if (isnan(v[SPIN_1X] + v[SPIN_1Y] + v[SPIN_2X] + v[SPIN_2Y])) {
        return;
    }
    fill(&v[PHI_12],
         angle_wrapped(atan2(v[SPIN_2Y], v[SPIN_2X]) - atan2(v[SPIN_1Y], v[SPIN_1X]), 0, 2 * M_PI));
    if (isnan(v[THETA_JN] + v[PHI_JL]) && reference_frequency_hz > 0 &&
        !isnan(v[IOTA] + v[PHASE] + v[MASS_1] + v[MASS_2] + v[CHI_1] + v[CHI_2])) {
        double unused[5];
        XLALSimInspiralTransformPrecessingWvf2PE(
            &v[THETA_JN], &v[PHI_JL], &unused[0], &unused[1], &unused[2], &unused[3], &unused[4],
            v[IOTA], v[SPIN_1X], v[SPIN_1Y], v[CHI_1], v[SPIN_2X], v[SPIN_2Y], v[CHI_2], v[MASS_1],
            v[MASS_2], reference_frequency_hz, v[PHASE]);
    }
}

Parameters parameters_from_point(const Point *point, double reference_frequency_hz) {
    union {
        Point point;
        Parameters parameters;
    } known = {*point};
    double *v = known.point.value;
    fill_masses(v);
    fill_spin(v, &SPINS[0]);
    fill_spin(v, &SPINS[1]);
    fill_angles(v, reference_frequency_hz);
    return known.parameters;
}

void point_locate(Point *point, const Cosmology *cosmology) {
    double *v = point->value;
    fill(&v[REDSHIFT], cosmology_redshift(cosmology, v[LUMINOSITY_DISTANCE]));
    fill(&v[LUMINOSITY_DISTANCE], cosmology_luminosity_distance_mpc(cosmology, v[REDSHIFT]));
}

static void fill_source_frame(double *v, const Parameters *p, double reference_frequency_hz) {
    if (!(reference_frequency_hz > 0) ||
        isnan(v[CHI_EFF] + p->phi_12 + p->phi_jl + p->theta_jn + p->phase)) {
        return;
    }
    Binary binary;
    View view;
    binary_from_parameters(p, reference_frequency_hz, &binary, &view);
    v[IOTA] = view.iota;
    v[SPIN_1X] = binary.spin_1[0];
    v[SPIN_1Y] = binary.spin_1[1];
    v[SPIN_2X] = binary.spin_2[0];
    v[SPIN_2Y] = binary.spin_2[1];
}

Point point_from_parameters(const Parameters *parameters, double reference_frequency_hz,
                            const Cosmology *cosmology) {
    Point point;
    double *v = point.value;
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        v[quantity] = quantity_value(quantity, parameters);
    }
    fill_source_frame(v, parameters, reference_frequency_hz);
    if (cosmology) {
        point_locate(&point, cosmology);
        v[COMOVING_DISTANCE] = cosmology_comoving_distance_mpc(cosmology, v[REDSHIFT]);
        for (size_t i = 0; i < G_N_ELEMENTS(MASS_FRAMES); i++) {
            v[MASS_FRAMES[i].source] = v[MASS_FRAMES[i].detector] / (1 + v[REDSHIFT]);
        }
    }
    return point;
}

double quantity_derived(Quantity quantity, const Parameters *parameters,
                        double reference_frequency_hz, const Cosmology *cosmology) {
    return (int)quantity < PARAMETER_COUNT || quantity_info(quantity)->from_parameters
               ? quantity_value(quantity, parameters)
               : point_from_parameters(parameters, reference_frequency_hz, cosmology)
                     .value[quantity];
}
