#include "model/phenomx/orbit.h"

#include <math.h>

/* Enough for the inspiral of two solar masses from 10 Hz. Untouched pages cost no memory. */
enum { MAX_STEPS = 1 << 14 };

/* Of one step. Alpha follows the in-plane spins however small they are, so the tolerance shrinks
 * with them, down to LAL's own. */
static const double MAX_TOLERANCE = 1e-7, TOLERANCE_PER_SPIN = 2e-6, MIN_TOLERANCE = 1e-12;

/* Below this the leading terms outweigh the others, for any masses and spins. */
static const double SAFE_SPEED = 0.25;

Orbit orbit_create(void) {
    return (Orbit){.path = ode_path_create(ORBIT_STATE_SIZE, MAX_STEPS)};
}

void orbit_free(Orbit *orbit) {
    ode_path_free(&orbit->path);
}

static void slope(double time, const double *state, double *rates, void *context) {
    (void)time;
    const Orbit *orbit = context;
    spin_precession_rates(&orbit->equations, state[ORBIT_SPEED], state, rates);
    rates[ORBIT_SPEED] = spin_chirp_rate(&orbit->equations, state[ORBIT_SPEED], state);
}

/* LAL goes on while the energy falls and the frequency rises ever faster. */
static bool equations_hold(const Orbit *orbit, const double *state, const double *rates) {
    const double v = state[ORBIT_SPEED];
    if (v < SAFE_SPEED && rates[ORBIT_SPEED] > 0) {
        return true;
    }
    if (!(rates[ORBIT_SPEED] > 0 && spin_energy_slope(&orbit->equations, v, state) >= 0)) {
        return false;
    }
    const double moment = 1e-3;
    double soon[ORBIT_STATE_SIZE];
    for (int i = 0; i < ORBIT_STATE_SIZE; i++) {
        soon[i] = state[i] + moment * rates[i];
    }
    const double v_soon = soon[ORBIT_SPEED];
    return v_soon * v_soon * spin_chirp_rate(&orbit->equations, v_soon, soon) >
           v * v * rates[ORBIT_SPEED];
}

static bool has_ended(double time, const double *state, const double *rates, void *context) {
    (void)time;
    const Orbit *orbit = context;
    const double v = state[ORBIT_SPEED];
    return v < orbit->lowest_speed || v > orbit->highest_speed ||
           !equations_hold(orbit, state, rates);
}

static double ending_time(Orbit *orbit, double inside, double outside) {
    const double resolution = 0.002;
    while (fabs(outside - inside) > resolution) {
        const double middle = (inside + outside) / 2;
        OdePoint point = ode_evaluate(&orbit->path, middle);
        slope(middle, point.y, point.slope, orbit);
        *(has_ended(middle, point.y, point.slope, orbit) ? &outside : &inside) = middle;
    }
    return (inside + outside) / 2;
}

static void turn_about_z(double *vector, double angle) {
    const double complex turned = (vector[0] + I * vector[1]) * cexp(I * angle);
    vector[0] = creal(turned);
    vector[1] = cimag(turned);
}

OrbitOutcome orbit_solve(Orbit *orbit, const Source *source, double lowest_frequency,
                         double highest_frequency) {
    double state[ORBIT_STATE_SIZE];
    double rates[ORBIT_STATE_SIZE];
    spin_equations_for(&source->binary, SPIN_TERMS_PHENOM_X, &orbit->equations, state);
    turn_about_z(state + SPIN_1, -source->spin_azimuth);
    turn_about_z(state + SPIN_2, -source->spin_azimuth);
    const double v = cbrt(M_PI * source->reference_frequency);
    state[ORBIT_SPEED] = v;
    orbit->lowest_speed = cbrt(M_PI * lowest_frequency);
    orbit->highest_speed = cbrt(M_PI * highest_frequency);
    slope(0, state, rates, orbit);
    if (has_ended(0, state, rates, orbit)) {
        return ORBIT_BREAKS_DOWN;
    }
    const double in_plane =
        hypot(state[SPIN_1], state[SPIN_1 + 1]) + hypot(state[SPIN_2], state[SPIN_2 + 1]);
    const OdeProblem problem = {
        .slope = slope,
        .stop = has_ended,
        .context = orbit,
        .tolerance = fmax(MIN_TOLERANCE, fmin(MAX_TOLERANCE, TOLERANCE_PER_SPIN * in_plane)),
        .first_step = fmin(0.2 / pow(v, 5), 0.02 * v / rates[ORBIT_SPEED])};
    OdePath *path = &orbit->path;
    ode_start(path, &problem, 0, state);
    if (ode_extend(path, &problem, -INFINITY) != ODE_STOPPED ||
        ode_extend(path, &problem, INFINITY) != ODE_STOPPED) {
        return ORBIT_TOO_LONG;
    }
    orbit->start_time = ending_time(orbit, path->nodes[1].t, path->nodes[0].t);
    orbit->end_time = ending_time(orbit, ode_last(path)[-1].t, ode_last(path)->t);
    return ORBIT_SOLVED;
}
