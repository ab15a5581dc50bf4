#include "analysis/history.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <lal/SphericalHarmonics.h>

/* A step of 1 puts some ten samples in a cycle of the ringdown. Only hybrids need a longer one. */
enum { MOST_MOMENTS = 1000000 };

static double squared_mass(const Simulation *simulation, int body) {
    const double q = simulation->mass_ratio;
    return pow((body == 0 ? 1 : q) / (1 + q), 2);
}

/* With the orbit's share to first post-Newtonian order, as in LAL's definition of theta_jn. */
static Vector3 total_angular_momentum(const Simulation *simulation) {
    const OrbitState *state = &simulation->initial;
    const double eta = simulation->mass_ratio / pow(1 + simulation->mass_ratio, 2);
    const double v = cbrt(M_PI * simulation->lowest_frequency * LAL_MTSUN_SI);
    const Vector3 spin = vector3_mix(squared_mass(simulation, 0), state->spin_1,
                                     squared_mass(simulation, 1), state->spin_2);
    return vector3_mix(eta / v * (1 + v * v * (1.5 + eta / 6)), state->normal, 1, spin);
}

/* Of a frame's z axis, in the simulation's frame. */
typedef struct {
    double theta, phi;
} Pole;

static Pole pole_along(Vector3 axis) {
    return (Pole){atan2(hypot(axis.x, axis.y), axis.z), atan2(axis.y, axis.x)};
}

static Vector3 seen_from(Pole pole, Vector3 vector) {
    const double complex turn = cexp(I * pole.phi);
    const double complex plane = (vector.x + I * vector.y) / turn;
    const double complex tipped =
        turn * (creal(plane) * cos(pole.theta) - vector.z * sin(pole.theta) + I * cimag(plane));
    return (Vector3){creal(tipped), cimag(tipped),
                     creal(plane) * sin(pole.theta) + vector.z * cos(pole.theta)};
}

static bool is_recorded(const Spline *spline, double time) {
    return time >= spline->knots[0] && time <= spline->knots[spline->count - 1];
}

static void add_strain(const SimulatedMode *mode, const Pole poles[FRAMES], int count,
                       Moment *moments) {
    double complex weights[FRAMES];
    for (Frame frame = 0; frame < FRAMES; frame++) {
        const Pole pole = poles[frame];
        weights[frame] =
            cexp(-2 * I * pole.phi) *
            XLALSpinWeightedSphericalHarmonic(pole.theta, pole.phi, -2, mode->mode.l, mode->mode.m);
    }
    for (Moment *moment = moments; moment < moments + count; moment++) {
        const double time = moment->time;
        if (is_recorded(&mode->amplitude, time) && is_recorded(&mode->phase, time)) {
            const double complex value = spline_at(&mode->amplitude, 0, 0, time) *
                                         cexp(I * spline_at(&mode->phase, 0, 0, time));
            moment->strain[L_FRAME] += weights[L_FRAME] * value;
            moment->strain[J_FRAME] += weights[J_FRAME] * value;
        }
    }
}

/* Dimensionless, in the simulation's frame. */
static Vector3 spin_at(const Simulation *simulation, int body, double time, bool is_start) {
    const Dynamics *dynamics = simulation->dynamics;
    if (is_start) {
        return body == 0 ? simulation->initial.spin_1 : simulation->initial.spin_2;
    }
    double components[3] = {NAN, NAN, NAN};
    for (int i = 0; dynamics && i < 3; i++) {
        const Spline *record = body == 0 ? &dynamics->spin_1[i] : &dynamics->spin_2[i];
        components[i] = is_recorded(record, time) ? spline_at(record, 0, 0, time) : NAN;
    }
    return vector3_load(components);
}

Moment *simulation_history(const Simulation *simulation, int *count) {
    const double start = simulation_mode(simulation, (Mode){2, 2})->amplitude.knots[0];
    const double span = simulation_end_time(simulation) - start;
    const double step = fmax(1, span / MOST_MOMENTS);
    const Pole poles[FRAMES] = {[L_FRAME] = pole_along(simulation->initial.normal),
                                [J_FRAME] = pole_along(total_angular_momentum(simulation))};
    *count = 1 + (int)fmin(MOST_MOMENTS, span / step);
    Moment *moments = g_new0(Moment, *count);
    for (int i = 0; i < *count; i++) {
        moments[i].time = start + i * step;
        for (int body = 0; body < 2; body++) {
            const Vector3 spin = spin_at(simulation, body, moments[i].time, i == 0);
            moments[i].spin[body] =
                seen_from(poles[J_FRAME], vector3_scale(squared_mass(simulation, body), spin));
        }
    }
    for (int i = 0; i < simulation->mode_count; i++) {
        add_strain(&simulation->modes[i], poles, *count, moments);
    }
    return moments;
}
