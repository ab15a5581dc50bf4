/* The SpinTaylorT4 inspiral on both sides of the reference frequency, which it passes at t = 0.
 * Its frame is the source frame, turned so that J lies over the x axis. Then not even the solver's
 * steps depend on `phase`. */
#pragma once

#include "base/ode.h"
#include "model/phenomx/source.h"
#include "model/spin_precession.h"

enum { ORBIT_SPEED = SPIN_STATE_SIZE, ORBIT_STATE_SIZE };

typedef struct {
    SpinEquations equations;
    OdePath path;
    double lowest_speed, highest_speed;
    /* In total masses. */
    double start_time, end_time;
} Orbit;

typedef enum { ORBIT_SOLVED, ORBIT_BREAKS_DOWN, ORBIT_TOO_LONG } OrbitOutcome;

Orbit orbit_create(void);
void orbit_free(Orbit *orbit);

/* From the lowest frequency until the highest, or until the equations stop making sense. It breaks
 * down if they do so below the reference frequency. */
OrbitOutcome orbit_solve(Orbit *orbit, const Source *source, double lowest_frequency,
                         double highest_frequency);

/* Of the (2,2) mode. */
static inline double orbit_frequency(const double *state) {
    return state[ORBIT_SPEED] * state[ORBIT_SPEED] * state[ORBIT_SPEED] / M_PI;
}
