#include "model/phenomx/orbit.h"

#include <math.h>

/* Enough for the inspiral of two solar masses from 10 Hz. Untouched pages cost no memory. */
enum { MAX_STEPS = 1 << 14 };

/* Of one step. Alpha follows the in-plane spins however small they are, so the tolerance shrinks
 * with them, down to LAL's own. */
static const double MAX_TOLERANCE = 1e-7, TOLERANCE_PER_SPIN = 2e-6, MIN_TOLERANCE = 1e-12;

Orbit orbit_create(void) {
    return (Orbit){.before = ode_path_create(ORBIT_STATE_SIZE, MAX_STEPS),
                   .after = ode_path_create(ORBIT_STATE_SIZE, MAX_STEPS)};
}

void orbit_free(Orbit *orbit) {
    ode_path_free(&orbit->before);
    ode_path_free(&orbit->after);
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

void orbit_at(const Orbit *orbit, double time, double *state, double *rates) {
    ode_evaluate(time < 0 ? &orbit->before : &orbit->after, time, state, rates);
}

static double ending_time(Orbit *orbit, const OdePath *path) {
    const double resolution = 0.002;
    double inside = path->t[path->count - 2];
    double outside = path->t[path->count - 1];
    double state[ORBIT_STATE_SIZE];
    double rates[ORBIT_STATE_SIZE];
    while (fabs(outside - inside) > resolution) {
        const double middle = (inside + outside) / 2;
        ode_evaluate(path, middle, state, NULL);
        slope(middle, state, rates, orbit);
        *(has_ended(middle, state, rates, orbit) ? &outside : &inside) = middle;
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
        .absolute_tolerance =
            fmax(MIN_TOLERANCE, fmin(MAX_TOLERANCE, TOLERANCE_PER_SPIN * in_plane)),
        .first_step = fmin(0.2 / pow(v, 5), 0.02 * v / rates[ORBIT_SPEED])};
    if (ode_solve(&problem, 0, state, -INFINITY, &orbit->before) != ODE_STOPPED ||
        ode_solve(&problem, 0, state, INFINITY, &orbit->after) != ODE_STOPPED) {
        return ORBIT_TOO_LONG;
    }
    orbit->start_time = ending_time(orbit, &orbit->before);
    orbit->end_time = ending_time(orbit, &orbit->after);
    return ORBIT_SOLVED;
}
