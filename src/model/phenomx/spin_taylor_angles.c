#include "model/phenomx/spin_taylor_angles.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <math.h>

#include "base/elementary.h"
#include "model/phenomx/orbit_grid.h"
#include "model/phenomx/ringdown_angles.h"

/* Room for the ringdown's knots, which follow. */
enum { SPARE_KNOTS = 512 };

static const double START_MARGIN_HZ = 0.5;

/* Our knots are samples of LAL's. We skip samples while, between knots, the normal swings about J
 * and the spins turn by less than these radians, and the speed gains less than this share. */
static const double WIDEST_SWING = 0.25, WIDEST_TURN = 0.4, WIDEST_SPEED_GAIN = 0.02;

double spin_taylor_start_hz(const ModelSettings *settings, int highest_order) {
    return (settings->start_frequency_hz - 3 / settings->duration_s) * 2 / highest_order;
}

static double longest_time(const double *state, const double *rates, double sin_beta) {
    const double v = state[ORBIT_SPEED];
    const double swing_time = sin_beta / vector3_length(vector3_load(rates + ORBIT_NORMAL));
    return fmin(WIDEST_SWING * swing_time, fmin(WIDEST_TURN / (v * v * v * v * v),
                                                WIDEST_SPEED_GAIN * v / rates[ORBIT_SPEED]));
}

/* False if the table is too small. */
static bool tabulate_inspiral(Angles *angles, const Orbit *orbit, const OrbitGrid *grid) {
    const Vector3 j = {sin(angles->j_polar), 0, cos(angles->j_polar)};
    const Vector3 away = {j.z, 0, -j.x};
    Spline *table = &angles->table;
    table->count = 0;
    double alpha = 0;
    for (long sample = grid->first; sample <= grid->last;) {
        if (table->count + SPARE_KNOTS > table->capacity) {
            return false;
        }
        const OdePoint point = ode_evaluate(&orbit->path, sample * grid->step);
        const Vector3 normal = vector3_load(point.y + ORBIT_NORMAL);
        const double x = vector3_dot(normal, away);
        const double y = normal.y;
        const double z = vector3_dot(normal, j);
        const double sin_squared = x * x + y * y;
        const double length = sqrt(sin_squared + z * z);
        const double wrapped = arc_tangent(y, x);
        alpha = wrapped + 2 * M_PI * rint((alpha - wrapped) / (2 * M_PI));

        const int i = table->count++;
        table->knots[i] = orbit_frequency(point.y);
        spline_column(table, ANGLE_ALPHA)[i] = alpha;
        spline_column(table, ANGLE_HAVERSINE)[i] = (1 - z / length) / 2;
        spline_column(table, ANGLE_EPSILON)[i] = 0;
        sample =
            orbit_grid_next(grid, sample, longest_time(point.y, point.slope, sqrt(sin_squared)));
    }
    spline_fit(table, SPLINE_NATURAL);
    return true;
}

/* The step in frequency over which LAL integrates epsilon. */
static double epsilon_step_hz(const Source *source, const ModelSettings *settings) {
    const Binary *b = &source->binary;
    const double chirp_s = XLALSimInspiralChirpTimeBound(
        settings->reference_frequency_hz, b->mass_1_msun * LAL_MSUN_SI,
        b->mass_2_msun * LAL_MSUN_SI, b->spin_1[2], b->spin_2[2]);
    return fmin(0.1, exp2(-ceil(log2(chirp_s))));
}

static double inspiral_end(const Angles *angles, const Source *source,
                           const ModelSettings *settings) {
    const LalBinary *lal = &source->lal;
    const double reached =
        angles->table.knots[angles->table.count - 1] - source->mass_s / settings->duration_s;
    return reached > lal->ringdown_frequency - lal->damping_frequency
               ? 1.02 * lal->minimum_energy_frequency
               : reached;
}

/* LAL integrates epsilon by Boole's rule, in cells of one step. Where the orbit's normal passes so
 * near J that alpha swings within a cell, the rule errs, and the error stays in the published
 * model. It is the rule's Peano kernel times the jump in alpha's third derivative, at each knot. */
static void add_quadrature_error(Angles *angles, double origin, double handover) {
    static const double WEIGHTS[] = {7, 32, 12, 32, 7};
    const Spline *table = &angles->table;
    const double step = angles->epsilon_lead;
    const double *alpha = spline_column(table, ANGLE_ALPHA);
    const double *slope = spline_slopes(table, ANGLE_ALPHA);
    double last_third = 0;
    double last_cell = 0;
    double pending = 0;
    double error = 0;
    for (int i = 0; i < table->count; i++) {
        const double position = (table->knots[i] - origin) / step;
        const double cell = floor(position);
        if (cell != last_cell) {
            error += pending;
            pending = 0;
            last_cell = cell;
        }
        spline_column(table, ANGLE_EPSILON)[i] += error;
        if (i + 1 == table->count || table->knots[i + 1] > handover) {
            continue;
        }
        const double width = table->knots[i + 1] - table->knots[i];
        const double third =
            6 * (slope[i] + slope[i + 1] - 2 * (alpha[i + 1] - alpha[i]) / width) / (width * width);
        const double rest = cell + 1 - position;
        double kernel = -rest * rest * rest / 6;
        for (int j = 1; j < 5; j++) {
            const double beyond = fmax(0, rest - 1 + j / 4.0);
            kernel += WEIGHTS[j] / 180 * beyond * beyond;
        }
        pending += (1 - 2 * spline_column(table, ANGLE_HAVERSINE)[i]) * (third - last_third) *
                   kernel * step * step * step;
        last_third = third;
    }
}

OrbitOutcome angles_from_spin_taylor(Angles *angles, Orbit *orbit, Source *source,
                                     const ModelSettings *settings, bool evolved_remnant) {
    const LalBinary *lal = &source->lal;
    const double lowest =
        fmin(spin_taylor_start_hz(settings, angles->highest_order) * source->mass_s,
             lal->minimum_energy_frequency);
    /* Of the remnant that aligned spins would leave. */
    const double highest = lal->ringdown_frequency + 8 * lal->damping_frequency;
    const OrbitOutcome outcome =
        orbit_solve(orbit, source, lowest - START_MARGIN_HZ * source->mass_s, highest);
    if (outcome != ORBIT_SOLVED) {
        return outcome;
    }
    const OrbitGrid grid = orbit_grid(orbit, source, settings->at_own_phase);
    if (!orbit_grid_reaches(&grid, orbit, lowest)) {
        return ORBIT_BREAKS_DOWN;
    }
    angles_aim(angles, source, MOMENTUM_STANDARD);
    angles->epsilon_lead = epsilon_step_hz(source, settings) * source->mass_s;
    if (!tabulate_inspiral(angles, orbit, &grid)) {
        return ORBIT_TOO_LONG;
    }
    source_set_final_spin(source, phenom_final_spin(&source->binary, orbit->path.origin->y));
    const double end = inspiral_end(angles, source, settings);
    if (evolved_remnant) {
        const bool flipped = spline_at(&angles->table, ANGLE_HAVERSINE, 0, end) > 0.5;
        const OdePoint last = ode_evaluate(&orbit->path, grid.last * grid.step);
        source_set_final_spin(source,
                              (flipped ? -1 : 1) * phenom_final_spin(&source->binary, last.y));
    }
    const double handover = continue_through_ringdown(angles, source, end);
    add_quadrature_error(
        angles, spin_taylor_start_hz(settings, angles->highest_order) * source->mass_s, handover);
    return ORBIT_SOLVED;
}
