#include "model/phenomx/angles.h"

#include <lal/LALConstants.h>
#include <lal/XLALError.h>
#include <math.h>

/* Enough for the inspiral of two solar masses from 10 Hz. Untouched pages cost no memory. */
enum { MAX_KNOTS = 1 << 15 };

/* In radians, before the last halving of the knots' spacing. That leaves about a tenth of it. */
static const double ANGLE_TOLERANCE = 1e-3;
/* Of the first knots: the ratio of their frequencies, and the radians that a spin turns. */
static const double WIDEST_RATIO = 1.5, WIDEST_TURN = 1;
/* Well under a bin. The angles jump where LAL changes branch, as when J flips through zero. */
static const double NARROWEST_SPACING_HZ = 0.003;

Angles angles_create(int lowest_order, int highest_order) {
    return (Angles){.lowest_order = lowest_order,
                    .highest_order = highest_order,
                    .table = spline_create(ANGLE_COLUMNS, MAX_KNOTS)};
}

void angles_free(Angles *angles) {
    spline_free(&angles->table);
}

double angles_lowest_frequency(const Angles *angles, const Source *source) {
    return fmin(2 * source->lowest_frequency / angles->highest_order, source->reference_frequency);
}

double angles_highest_frequency(const Angles *angles, const Source *source) {
    return fmax(2 * source->highest_frequency / angles->lowest_order, source->reference_frequency);
}

/* To third post-Newtonian order: equation 4.9 of arXiv:2004.06503. */
static double orbital_momentum(const Source *source, OrbitalMomentum momentum) {
    const double eta = source->eta;
    const double sum = source->binary.spin_1[2] + source->binary.spin_2[2];
    const double difference = (source->fraction_1 - source->fraction_2) *
                              (source->binary.spin_1[2] - source->binary.spin_2[2]);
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
    const double v = cbrt(M_PI * source->reference_frequency);
    double series = 0;
    for (int power = 6; power >= 0; power--) {
        series = series * v + terms[power];
    }
    return eta / v * series;
}

void angles_aim(Angles *angles, const Source *source, OrbitalMomentum momentum) {
    const Vector3 spin = source->total_spin;
    angles->j_polar = atan2(hypot(spin.x, spin.y), spin.z + orbital_momentum(source, momentum));
}

void angles_without_precession(Angles *angles) {
    Spline *table = &angles->table;
    table->count = 2;
    for (int i = 0; i < table->count; i++) {
        table->knots[i] = i;
        for (int column = 0; column < ANGLE_COLUMNS; column++) {
            spline_column(table, column)[i] = spline_slopes(table, column)[i] = 0;
        }
    }
    angles->epsilon_lead = angles->j_polar = 0;
}

typedef struct {
    LalBinary *binary;
    LalOpaque precession;
    bool single_spin;
} ClosedForm;

static double single_spin_alpha(ClosedForm *form, double v) {
    return IMRPhenomX_PN_Euler_alpha_NNLO(&form->precession, v * v * v, v * v, v, 3 * log(v));
}

static LalAngles angles_at(ClosedForm *form, double v) {
    if (!form->single_spin) {
        return IMRPhenomX_Return_phi_zeta_costhetaL_MSA(v, form->binary, &form->precession);
    }
    double cosine = 0;
    double sine = 0;
    IMRPhenomXWignerdCoefficients(&cosine, &sine, v, form->binary, &form->precession);
    return (LalAngles){
        single_spin_alpha(form, v),
        IMRPhenomX_PN_Euler_epsilon_NNLO(&form->precession, v * v * v, v * v, v, 3 * log(v)),
        1 - 2 * sine * sine};
}

/* Returns the angle between the frame and its guess. */
static double evaluate_angles(double frequency, const double *guess, double *values,
                              void *context) {
    const LalAngles angles = angles_at(context, cbrt(M_PI * frequency));
    const double haversine = (1 - angles.cos_beta) / 2;
    values[ANGLE_ALPHA] = angles.alpha;
    values[ANGLE_HAVERSINE] = haversine;
    values[ANGLE_EPSILON] = angles.epsilon;

    const double sin_beta = 2 * sqrt(fabs(haversine * (1 - haversine)));
    const double alpha_error = angles.alpha - guess[ANGLE_ALPHA];
    const double epsilon_error = angles.epsilon - guess[ANGLE_EPSILON];
    const double beta_error =
        2 * (haversine - guess[ANGLE_HAVERSINE]) / (sin_beta + ANGLE_TOLERANCE);
    return vector3_length((Vector3){sin_beta * alpha_error, beta_error,
                                    angles.cos_beta * alpha_error - epsilon_error}) /
           ANGLE_TOLERANCE;
}

/* Close enough that no nutation hides between them. The spins turn against each other by
 * 5 (m1 - m2) / (128 eta v^3) radians, to leading order (equation 51 of arXiv:1703.03967, where the
 * phase has half that period). */
static void place_first_knots(Angles *angles, const Source *source) {
    const double nutation =
        5 * (source->fraction_1 - source->fraction_2) / (128 * M_PI * source->eta);
    const double highest = angles_highest_frequency(angles, source);
    Spline *table = &angles->table;
    double frequency = angles_lowest_frequency(angles, source);
    for (table->count = 0; table->count < table->capacity / 2;) {
        table->knots[table->count++] = frequency;
        if (frequency >= highest && table->count >= 4) {
            break;
        }
        frequency *= fmin(WIDEST_RATIO, 1 + WIDEST_TURN * frequency / nutation);
    }
}

bool angles_in_closed_form(Angles *angles, Source *source, LALDict *dictionary) {
    const Binary *b = &source->binary;
    ClosedForm form;
    form.binary = &source->lal;
    if (IMRPhenomXGetAndSetPrecessionVariables(
            form.binary, &form.precession, b->mass_1_msun * LAL_MSUN_SI,
            b->mass_2_msun * LAL_MSUN_SI, b->spin_1[0], b->spin_1[1], b->spin_1[2], b->spin_2[0],
            b->spin_2[1], b->spin_2[2], dictionary, 0) != XLAL_SUCCESS) {
        return false;
    }
    /* LAL zeroes the single-spin series unless it has chosen it. */
    form.single_spin = fabs(single_spin_alpha(&form, 0.1) - single_spin_alpha(&form, 0.2)) > 0;
    angles_aim(angles, source, form.single_spin ? MOMENTUM_STANDARD : MOMENTUM_MSA);
    angles->epsilon_lead = 0;
    place_first_knots(angles, source);
    Spline *table = &angles->table;
    const double narrowest =
        fmin(NARROWEST_SPACING_HZ * source->mass_s, (table->knots[1] - table->knots[0]) / 64);
    if (table->count >= table->capacity / 2 ||
        !spline_tabulate(table, evaluate_angles, &form, narrowest)) {
        return false;
    }
    spline_fit_between_jumps(table, narrowest);
    return true;
}
