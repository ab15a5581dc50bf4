#include "model/phenomx/angles.h"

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

void angles_reset(Angles *angles) {
    angles->epsilon_lead = angles->j_polar = 0;
    for (int i = 0; i < PHENOM_MODE_COUNT; i++) {
        angles->maps[i] = (FrequencyMap){.low = INFINITY};
    }
}

FrequencyRange angles_range(const Angles *angles, const Source *source) {
    FrequencyRange range = {source->reference_frequency, source->reference_frequency};
    for (int i = 0; i < PHENOM_MODE_COUNT; i++) {
        const int m = PHENOM_MODES[i].m;
        if (m >= angles->lowest_order && m <= angles->highest_order) {
            range.lowest =
                fmin(range.lowest, map_frequency(angles->maps[i], m, source->lowest_frequency));
            range.highest =
                fmax(range.highest, map_frequency(angles->maps[i], m, source->highest_frequency));
        }
    }
    return range;
}

void angles_aim(Angles *angles, const Source *source, OrbitalMomentum momentum) {
    const Vector3 spin = source->total_spin;
    const double v = cbrt(M_PI * source->reference_frequency);
    angles->j_polar = atan2(hypot(spin.x, spin.y),
                            spin.z + phenom_orbital_momentum(&source->binary, v, momentum));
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
}

double angles_error(const double *values, const double *guess, double about_normal) {
    const double haversine = values[ANGLE_HAVERSINE];
    const double sin_beta = 2 * sqrt(fabs(haversine * (1 - haversine)));
    const Vector3 turn = {sin_beta * (values[ANGLE_ALPHA] - guess[ANGLE_ALPHA]),
                          2 * (haversine - guess[ANGLE_HAVERSINE]) / (sin_beta + ANGLE_TOLERANCE),
                          about_normal};
    return vector3_length(turn) / ANGLE_TOLERANCE;
}

/* Close enough that no nutation hides between them. The spins turn against each other by
 * 5 (m1 - m2) / (128 eta v^3) radians, to leading order (equation 51 of arXiv:1703.03967, where the
 * phase has half that period). */
static void place_first_knots(Angles *angles, const Source *source) {
    const double nutation =
        5 * (source->fraction_1 - source->fraction_2) / (128 * M_PI * source->eta);
    const FrequencyRange range = angles_range(angles, source);
    Spline *table = &angles->table;
    double frequency = range.lowest;
    for (table->count = 0; table->count < table->capacity / 2;) {
        table->knots[table->count++] = frequency;
        if (frequency >= range.highest && table->count >= 4) {
            break;
        }
        frequency *= fmin(WIDEST_RATIO, 1 + WIDEST_TURN * frequency / nutation);
    }
}

bool angles_tabulate(Angles *angles, const Source *source, SplineFunction *function,
                     void *context) {
    place_first_knots(angles, source);
    Spline *table = &angles->table;
    const double narrowest =
        fmin(NARROWEST_SPACING_HZ * source->mass_s, (table->knots[1] - table->knots[0]) / 64);
    if (table->count >= table->capacity / 2 ||
        !spline_tabulate(table, function, context, narrowest)) {
        return false;
    }
    spline_fit_between_jumps(table, narrowest);
    return true;
}

/* By Simpson's rule. */
void angles_integrate_epsilon(Angles *angles, int skipped_piece) {
    Spline *table = &angles->table;
    const double *alpha = spline_column(table, ANGLE_ALPHA);
    const double *alpha_slope = spline_slopes(table, ANGLE_ALPHA);
    const double *haversine = spline_column(table, ANGLE_HAVERSINE);
    const double *haversine_slope = spline_slopes(table, ANGLE_HAVERSINE);
    double *epsilon = spline_column(table, ANGLE_EPSILON);
    double *slope = spline_slopes(table, ANGLE_EPSILON);
    for (int i = 0; i < table->count; i++) {
        slope[i] = (1 - 2 * haversine[i]) * alpha_slope[i];
    }
    epsilon[0] = 0;
    for (int i = 0; i + 1 < table->count; i++) {
        const double width = table->knots[i + 1] - table->knots[i];
        const double middle_haversine = (haversine[i] + haversine[i + 1]) / 2 +
                                        width * (haversine_slope[i] - haversine_slope[i + 1]) / 8;
        const double middle_turn =
            1.5 * (alpha[i + 1] - alpha[i]) - width * (alpha_slope[i] + alpha_slope[i + 1]) / 4;
        const double gain =
            (width * (slope[i] + slope[i + 1]) + 4 * (1 - 2 * middle_haversine) * middle_turn) / 6;
        epsilon[i + 1] = epsilon[i] + (i == skipped_piece ? 0 : gain);
    }
}
