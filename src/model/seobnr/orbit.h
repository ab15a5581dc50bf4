/* The orbit in the co-precessing frame: a post-adiabatic inspiral, then an integration through the
 * plunge (Ramos-Buades, section II). */
#pragma once

#include <gsl/gsl_odeiv2.h>

#include "model/seobnr/multipoles.h"
#include "model/seobnr/precession.h"

/* Enough for a binary of two solar masses from 10 Hz. Not a power of two, to spare the cache. */
enum { MAX_ORBIT_NODES = 8008 };

typedef struct {
    Hamiltonian hamiltonian;
    Multipoles multipoles;
    Precession precession;
    Spline path;      /* the orbit's columns against time, which starts at 0 */
    int plunge_start; /* the node at which the integration takes over */
    /* The model searches for its merger between these times. */
    double window_start, window_end;

    Spline radial; /* scratch: functions of -r */
    double *scratch;
    gsl_odeiv2_step *stepper;
    gsl_odeiv2_control *control;
    gsl_odeiv2_evolve *evolution;
} Orbit;

void eob_orbit_create(Orbit *orbit);
void eob_orbit_free(Orbit *orbit);

bool eob_orbit_solve(Orbit *orbit, const Source *source);

/* When a column first crosses a level between `start` and the window's end; else the nearer end. */
double eob_orbit_crossing(const Orbit *orbit, int column, double level, double start);

/* The two stages of eob_orbit_solve(). The first leaves at least one node in the path, and gives
 * the frequency at which the second is to look up its first spins. */
bool eob_inspiral(Orbit *orbit, double start_frequency, double *end_frequency);
bool eob_plunge(Orbit *orbit, double start_frequency);

/* The columns of the scratch array. */
enum { ORBIT_SCRATCH_COLUMNS = SPIN_COLUMNS + 3 };
