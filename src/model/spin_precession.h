/* The orbit-averaged post-Newtonian equations of two spinning black holes, with the coefficients of
 * LAL's SpinTaylorT4 (Sturani, LIGO-T1500554). The total mass is 1, and v^3 is the orbit's angular
 * frequency. */
#pragma once

#include "binary/binary.h"

/* Where each vector lies in a state: the unit normal of the orbit, and the spins in units of the
 * total mass squared. */
enum { ORBIT_NORMAL = 0, SPIN_1 = 3, SPIN_2 = 6, SPIN_STATE_SIZE = 9 };

typedef enum {
    SPIN_TERMS_PHENOM_X, /* all, up to third post-Newtonian order */
    SPIN_TERMS_PHENOM_T, /* spin-orbit up to order 3.5, leading spin-spin, no quadrupole */
} SpinTerms;

/* A spin turns about the orbit's normal n at v^5 times a series in v, and about the other spin at
 * v^6 times another. Each series holds the coefficients of v^0, v^2 and so on. */
typedef struct {
    double spin_orbit[3];
    double own_projection[2], other_projection[2]; /* times v n.S */
    double spin_spin[2];
} SpinTurning;

/* The sum of these times 1, n.S1, n.S2, S1.S2, (n.S1)(n.S2), S1^2, S2^2, (n.S1)^2 and (n.S2)^2. */
enum { SPIN_INVARIANTS = 9, SPIN_SERIES_TERMS = 8 };
typedef double SpinSeries[SPIN_SERIES_TERMS][SPIN_INVARIANTS];

typedef struct {
    double eta;
    SpinTurning turning[2];
    double orbital_momentum[2]; /* L v / eta - 1: the coefficients of v^2 and v^4 */
    SpinSeries chirp, energy;
    double chirp_logarithm;
} SpinEquations;

/* Also gives the state at the binary's reference frequency. */
void spin_equations_for(const Binary *binary, SpinTerms terms, SpinEquations *equations,
                        double *state);

/* The state's derivative in time. A frame that follows the orbit with the least rotation turns at
 * the angular velocity n x dn/dt. */
void spin_precession_rates(const SpinEquations *equations, double v, const double *state,
                           double *rates);

/* dv/dt, as TaylorT4 has it. */
double spin_chirp_rate(const SpinEquations *equations, double v, const double *state);

/* dE/dv over its Newtonian value. The equations fail where it turns negative. */
double spin_energy_slope(const SpinEquations *equations, double v, const double *state);
