/* Hamilton's equations with radiation reaction, from the end of the inspiral through the plunge.
 *
 * pyseobnr holds the spins fixed during each step, and ends on the first step past one of several
 * conditions. So its waveform depends on where its steps fall, by more than its tolerance. To be
 * the same model, this file steps by the same rule: GSL's Runge-Kutta-Fehlberg pair and controller.
 */
#include <gsl/gsl_errno.h>

#include "model/seobnr/hamiltonian.h"
#include "model/seobnr/orbit.h"

static const double FIRST_STEP = 0.1, LAST_TIME = 1e9;
static const double STRONG_FIELD_RADIUS = 6, LIGHT_RING_RADIUS = 3, LOWEST_RADIUS = 1.4;

/* pyseobnr resamples the end of the orbit, and the last of those samples ends the window. */
static const double WINDOW_LENGTH = 250, WINDOW_STEP = 0.1, PEAK_ALLOWANCE = 50;

/* Where and how finely the turning point of p_r is sought, before the last step. */
static const double TURN_SEARCH_LENGTH = 10;
enum { TURN_SEARCH_POINTS = 1000 };

typedef enum { GOING, FREQUENCY_PEAKED, P_R_TURNED, ENDED } Progress;

typedef struct {
    Orbit *orbit;
    Couplings couplings;
    /* Where the slope was last asked for. After a step, that is its end. */
    double point[ORBIT_COLUMNS];
    double velocity, force;
} Plunge;

/* y holds the first four columns of an orbit. */
VECTORISED static int slope(double t, const double *y, double *dy_dt, void *context) {
    (void)t;
    Plunge *plunge = context;
    const Hamiltonian *hamiltonian = &plunge->orbit->hamiltonian;
    const double nu = hamiltonian->masses.nu;
    const Potentials potentials = eob_potentials(hamiltonian, &plunge->couplings, y[ORBIT_RADIUS]);
    const Motion motion = eob_motion(&potentials, nu, y[ORBIT_P_R], y[ORBIT_P_PHI]);
    double *point = plunge->point;
    for (int column = ORBIT_RADIUS; column <= ORBIT_P_PHI; column++) {
        point[column] = y[column];
    }
    point[ORBIT_ENERGY] = motion.energy;
    point[ORBIT_FREQUENCY] = motion.frequency;
    point[ORBIT_CIRCULAR_FREQUENCY] = eob_motion(&potentials, nu, 0, y[ORBIT_P_PHI]).frequency;

    const double torque = eob_torque(&plunge->orbit->multipoles, point);
    dy_dt[ORBIT_RADIUS] = plunge->velocity = motion.velocity;
    dy_dt[ORBIT_PHASE] = motion.frequency;
    dy_dt[ORBIT_P_R] = plunge->force = motion.force + y[ORBIT_P_R] / y[ORBIT_P_PHI] * torque;
    dy_dt[ORBIT_P_PHI] = torque;
    return GSL_SUCCESS;
}

static void hold_spins(Plunge *plunge, double frequency) {
    const Spins spins = eob_spins_at(&plunge->orbit->precession, frequency);
    plunge->couplings = eob_couplings(plunge->orbit->hamiltonian.masses, spins);
    eob_multipoles_hold(&plunge->orbit->multipoles, spins.along_normal);
    plunge->point[ORBIT_CHI_1] = spins.along_normal[0];
    plunge->point[ORBIT_CHI_2] = spins.along_normal[1];
}

static Progress progress_of(const Plunge *plunge, double previous_frequency) {
    const double r = plunge->point[ORBIT_RADIUS];
    const double frequency = plunge->point[ORBIT_FREQUENCY];
    if (r > STRONG_FIELD_RADIUS) {
        return GOING;
    }
    if (r <= LOWEST_RADIUS) {
        return ENDED;
    }
    if (frequency < previous_frequency) {
        return FREQUENCY_PEAKED;
    }
    if (r < LIGHT_RING_RADIUS && plunge->velocity <= 0 && plunge->force > 0) {
        return P_R_TURNED;
    }
    if (r < LIGHT_RING_RADIUS &&
        (plunge->velocity > 0 || plunge->point[ORBIT_CIRCULAR_FREQUENCY] > 1)) {
        return ENDED;
    }
    return frequency > plunge->orbit->precession.last_frequency ? ENDED : GOING;
}

/* GOING if the path is full. */
static Progress integrate(Orbit *orbit, double frequency) {
    Spline *path = &orbit->path;
    const int first = orbit->plunge_start;
    Plunge plunge = {.orbit = orbit};
    const gsl_odeiv2_system system = {slope, NULL, ORBIT_P_PHI + 1, &plunge};
    double y[ORBIT_P_PHI + 1];
    for (int column = ORBIT_RADIUS; column <= ORBIT_P_PHI; column++) {
        y[column] = spline_column(path, column)[first];
    }
    gsl_odeiv2_evolve_reset(orbit->evolution);
    gsl_odeiv2_step_reset(orbit->stepper);

    double t = 0;
    double step = FIRST_STEP;
    Progress progress = GOING;
    while (progress == GOING && path->count < path->capacity) {
        hold_spins(&plunge, frequency);
        if (gsl_odeiv2_evolve_apply(orbit->evolution, orbit->control, orbit->stepper, &system, &t,
                                    LAST_TIME, &step, y) != GSL_SUCCESS ||
            !isfinite(plunge.force) || t >= LAST_TIME) {
            return ENDED;
        }
        for (int column = 0; column < ORBIT_COLUMNS; column++) {
            spline_column(path, column)[path->count] = plunge.point[column];
        }
        path->knots[path->count++] = path->knots[first] + t;
        progress = progress_of(&plunge, frequency);
        frequency = plunge.point[ORBIT_FREQUENCY];
    }
    return progress;
}

static double nearest_step_time(const Orbit *orbit, double time) {
    const double *t = orbit->path.knots;
    int node = orbit->path.count - 1;
    while (node > orbit->plunge_start && fabs(t[node - 1] - time) <= fabs(t[node] - time)) {
        node--;
    }
    return t[node];
}

/* The top of the parabola through the last three steps. */
static double frequency_peak_time(const Spline *path) {
    const double *t = path->knots + path->count - 3;
    const double *frequency = spline_column(path, ORBIT_FREQUENCY) + path->count - 3;
    const double rise = (frequency[1] - frequency[0]) / (t[1] - t[0]);
    const double fall = (frequency[2] - frequency[1]) / (t[2] - t[1]);
    return (t[0] + t[1]) / 2 + (t[2] - t[0]) / 2 * rise / (rise - fall);
}

/* A column, or a derivative of it, at evenly spaced times. Both land in the scratch array. */
static const double *sample_evenly(Orbit *orbit, int column, int derivative, double start,
                                   double step, int count) {
    double *times = orbit->scratch;
    for (int i = 0; i < count; i++) {
        times[i] = start + i * step;
    }
    spline_sample(&orbit->path, column, derivative, count, times, times + count);
    return times + count;
}

/* The first minimum of |dp_r/dt| near the end. */
static double p_r_turning_time(Orbit *orbit) {
    const double end = orbit->path.knots[orbit->path.count - 1];
    const double start = end - TURN_SEARCH_LENGTH;
    const double step = TURN_SEARCH_LENGTH / TURN_SEARCH_POINTS;
    const double *rate = sample_evenly(orbit, ORBIT_P_R, 1, start, step, TURN_SEARCH_POINTS);
    for (int i = 1; i < TURN_SEARCH_POINTS - 1; i++) {
        if (fabs(rate[i]) < fabs(rate[i - 1]) && fabs(rate[i]) < fabs(rate[i + 1])) {
            const bool crosses = rate[i - 1] * rate[i + 1] < 0;
            return start + step * (i - (crosses ? 2 * rate[i] / (rate[i + 1] - rate[i - 1]) : 0));
        }
    }
    return end;
}

static void set_window(Orbit *orbit, Progress progress) {
    double stop = orbit->path.knots[orbit->path.count - 1];
    const double allowance = progress == FREQUENCY_PEAKED ? PEAK_ALLOWANCE : 0;
    double start = nearest_step_time(orbit, stop - WINDOW_LENGTH - allowance);
    if (progress != ENDED) {
        stop = progress == P_R_TURNED ? p_r_turning_time(orbit) : frequency_peak_time(&orbit->path);
        start =
            fmax(stop - WINDOW_LENGTH, nearest_step_time(orbit, fmax(stop - WINDOW_LENGTH, start)));
    }
    /* The window stops short of `stop`, and also where the frequency first falls. */
    const double steps = ceil((stop - start) / WINDOW_STEP - 1e-6);
    const int count = (int)fmin(fmax(steps, 1), MAX_ORBIT_NODES);
    const double *frequency = sample_evenly(orbit, ORBIT_FREQUENCY, 0, start, WINDOW_STEP, count);
    int last = 0;
    while (last < count - 1 && frequency[last + 1] >= frequency[last]) {
        last++;
    }
    orbit->window_start = start;
    orbit->window_end = start + last * WINDOW_STEP;
}

bool eob_plunge(Orbit *orbit, double start_frequency) {
    Spline *path = &orbit->path;
    orbit->plunge_start = path->count - 1;
    const Progress progress = integrate(orbit, start_frequency);
    if (progress == GOING || path->count - orbit->plunge_start < 4 ||
        !(spline_column(path, ORBIT_RADIUS)[path->count - 1] < STRONG_FIELD_RADIUS)) {
        return false;
    }
    spline_fit(path, SPLINE_NOT_A_KNOT);
    set_window(orbit, progress);
    return orbit->window_end > orbit->window_start;
}
