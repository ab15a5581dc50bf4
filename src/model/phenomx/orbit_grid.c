#include "model/phenomx/orbit_grid.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <lal/TimeSeries.h>

enum { COARSE_STRIDE = 10, FINE_STRETCH = 8 /* in strides */ };

/* The ringdown extrapolates the angles' slopes from the fine stretch, so we skip fewer samples
 * there, and none of the last ones, which the ends of LAL's splines bend. */
static const double FINE_SHARE = 0.5;
enum { LAST_SAMPLES = 12 };

/* LAL notices an end only after the step that passes it. As shares of the time v / (dv/dt), over
 * 1,500 binaries: the median overshoot, and the furthest that one lay from it, rounded up. */
static const double USUAL_OVERSHOOT = 0.0011;
static const double OVERSHOOT_SPREAD = 0.0045;

/* LAL's state, in the order of its outputs, with the phase at 1. The spins are dimensionless. */
enum {
    LAL_SPEED = 0,
    LAL_SPIN_1 = 2,
    LAL_SPIN_2 = 5,
    LAL_NORMAL = 8,
    LAL_AXIS = 11,
    LAL_SIZE = 14
};

typedef struct {
    double values[LAL_SIZE];
} LalState;

static double time_scale(const Orbit *orbit, double time) {
    const OdePoint point = ode_evaluate(&orbit->path, time);
    return point.y[ORBIT_SPEED] / point.slope[ORBIT_SPEED];
}

static long fine_start_before(long last_coarse) {
    const long start = last_coarse - FINE_STRETCH;
    /* LAL loses the coarse sample before the reference frequency, where it joins the two halves. */
    return COARSE_STRIDE * (start < 0 ? start - 1 : start);
}

/* Runs LAL's integration from `state` towards a speed. Returns the index of its last sample, and
 * leaves in `state` the one that many before it, if there is one. */
static long integrate_in_lal(const Source *source, double step, double end_speed, long back,
                             LalState *state) {
    const double hz = 1 / (M_PI * source->mass_s);
    const double *s = state->values;
    REAL8TimeSeries *o[LAL_SIZE] = {0};
    XLALSimInspiralSpinTaylorPNEvolveOrbit(
        &o[0], &o[1], &o[2], &o[3], &o[4], &o[5], &o[6], &o[7], &o[8], &o[9], &o[10], &o[11],
        &o[12], &o[13], step * source->mass_s, source->binary.mass_1_msun * LAL_MSUN_SI,
        source->binary.mass_2_msun * LAL_MSUN_SI, pow(s[LAL_SPEED], 3) * hz, pow(end_speed, 3) * hz,
        s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9], s[10], s[11], s[12], s[13], 0, 0, 1, 1,
        LAL_SIM_INSPIRAL_SPIN_ORDER_ALL, LAL_SIM_INSPIRAL_TIDAL_ORDER_ALL, -1, 0, SpinTaylorT4);
    const long last = o[0] ? (long)o[0]->data->length - 1 : -1;
    for (int i = 0; i < LAL_SIZE; i++) {
        if (last >= back) {
            state->values[i] = o[i]->data->data[last - back];
        }
        XLALDestroyREAL8TimeSeries(o[i]);
    }
    return last;
}

static LalState reference_state(const Orbit *orbit, const Source *source) {
    LalState state = {
        {[LAL_SPEED] = orbit->path.origin->y[ORBIT_SPEED], [LAL_NORMAL + 2] = 1, [LAL_AXIS] = 1}};
    vector3_store(vector3_load(source->binary.spin_1), state.values + LAL_SPIN_1);
    vector3_store(vector3_load(source->binary.spin_2), state.values + LAL_SPIN_2);
    return state;
}

static void end_as_lal_does(OrbitGrid *grid, const Orbit *orbit, const Source *source) {
    const double coarse_step = COARSE_STRIDE * grid->step;
    LalState state = reference_state(orbit, source);
    const long first_fine = fine_start_before(
        integrate_in_lal(source, coarse_step, orbit->highest_speed, FINE_STRETCH, &state));
    const long strides_back = -first_fine / COARSE_STRIDE;
    if (first_fine < 0 && integrate_in_lal(source, coarse_step, orbit->lowest_speed, strides_back,
                                           &state) < strides_back) {
        return;
    }
    const long last = integrate_in_lal(source, grid->step, orbit->highest_speed, 0, &state);
    if (last > 0) {
        grid->first_fine = first_fine;
        grid->last = first_fine + last;
    }
}

OrbitGrid orbit_grid(const Orbit *orbit, const Source *source, bool ask_lal) {
    const double step = M_PI_2 / pow(orbit->highest_speed, 3);
    const double end_scale = time_scale(orbit, orbit->end_time);
    const double start = orbit->start_time - USUAL_OVERSHOOT * time_scale(orbit, orbit->start_time);
    const double end = orbit->end_time + USUAL_OVERSHOOT * end_scale;
    const long last = (long)floor(end / step);
    OrbitGrid grid = {.step = step,
                      .first = COARSE_STRIDE * (long)ceil(start / (COARSE_STRIDE * step)),
                      .first_fine = fine_start_before(last / COARSE_STRIDE),
                      .last = last};
    if (ask_lal && fabs(remainder(end, step)) < OVERSHOOT_SPREAD * end_scale) {
        end_as_lal_does(&grid, orbit, source);
    }
    return grid;
}

long orbit_grid_next(const OrbitGrid *grid, long sample, double longest_time) {
    if (sample >= grid->first_fine) {
        const double leap =
            fmin(longest_time * FINE_SHARE / grid->step, grid->last - LAST_SAMPLES - sample);
        return sample + (leap > 1 ? (long)leap : 1);
    }
    const double strides = fmax(1, floor(longest_time / (COARSE_STRIDE * grid->step)));
    const long next = (long)fmin(sample + COARSE_STRIDE * strides, grid->first_fine);
    return next == -COARSE_STRIDE ? 0 : next;
}

bool orbit_grid_reaches(const OrbitGrid *grid, const Orbit *orbit, double frequency) {
    const OdePoint first = ode_evaluate(&orbit->path, grid->first * grid->step);
    return grid->first < -COARSE_STRIDE && orbit_frequency(first.y) <= frequency;
}
