#include "model/seobnr/orbit.h"

#include <glib.h>

/* pyseobnr's: absolute, and relative both to each variable and to its change in a step. It fixes
 * where the steps fall, which is part of the model: see plunge.c. */
static const double PLUNGE_TOLERANCE = 1e-8;

enum { PHASE_SPACE = 4, BISECTIONS = 32 };

void eob_orbit_create(Orbit *orbit) {
    eob_multipoles_create(&orbit->multipoles);
    eob_precession_create(&orbit->precession);
    orbit->path = spline_create(ORBIT_COLUMNS, MAX_ORBIT_NODES);
    orbit->radial = spline_create(2, MAX_ORBIT_NODES);
    orbit->scratch = g_new(double, (size_t)ORBIT_SCRATCH_COLUMNS *MAX_ORBIT_NODES);
    orbit->stepper = gsl_odeiv2_step_alloc(gsl_odeiv2_step_rkf45, PHASE_SPACE);
    orbit->control = gsl_odeiv2_control_standard_new(PLUNGE_TOLERANCE, PLUNGE_TOLERANCE, 1, 1);
    orbit->evolution = gsl_odeiv2_evolve_alloc(PHASE_SPACE);
}

void eob_orbit_free(Orbit *orbit) {
    eob_precession_free(&orbit->precession);
    spline_free(&orbit->path);
    spline_free(&orbit->radial);
    g_free(orbit->scratch);
    gsl_odeiv2_step_free(orbit->stepper);
    gsl_odeiv2_control_free(orbit->control);
    gsl_odeiv2_evolve_free(orbit->evolution);
}

bool eob_orbit_solve(Orbit *orbit, const Source *source) {
    orbit->hamiltonian = eob_hamiltonian(source->masses);
    eob_multipoles_set(&orbit->multipoles, source->masses);
    double plunge_frequency = 0;
    return eob_precess(&orbit->precession, source) &&
           eob_inspiral(orbit, source->start_frequency, &plunge_frequency) &&
           eob_plunge(orbit, plunge_frequency);
}

double eob_orbit_crossing(const Orbit *orbit, int column, double level, double start) {
    const Spline *path = &orbit->path;
    const double *values = spline_column(path, column);
    const double sense = values[path->count - 1] > values[0] ? 1 : -1;
    int node = 1;
    while (node < path->count - 1 &&
           (path->knots[node] <= start || sense * (values[node] - level) < 0)) {
        node++;
    }
    double early = fmax(start, path->knots[node - 1]);
    double late = path->knots[node];
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (early + late) / 2;
        *(sense * (spline_at(path, column, 0, middle) - level) < 0 ? &early : &late) = middle;
    }
    return fmin(late, orbit->window_end);
}
