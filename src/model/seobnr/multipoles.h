/* The amplitudes of the factorised modes, and the radiation reaction that they sum to. */
#pragma once

#include "model/model.h"
#include "model/seobnr/masses.h"
#include "model/seobnr/orbit_columns.h"

/* The modes of the waveform. The flux takes every mode up to FLUX_MAX_L. */
enum { MODE_22, MODE_21, MODE_33, MODE_32, MODE_44, MODE_43, MODE_55, EOB_MODES };
static const Mode EOB_MODE[EOB_MODES] = {{2, 2}, {2, 1}, {3, 3}, {3, 2}, {4, 4}, {4, 3}, {5, 5}};

enum { FLUX_MAX_L = 8, MAX_MULTIPOLE_TERMS = 80 };

enum { RESIDUAL_ORDERS = 11 };

/* A value for each mode. */
typedef double ByMode[FLUX_MAX_L + 1][FLUX_MAX_L + 1];

typedef struct {
    Masses masses;
    ByMode geometry;  /* |n_lm Y_lm| / l!, for any masses */
    ByMode newtonian; /* that times nu and the factor of mass */
    double plain[MAX_MULTIPOLE_TERMS], spinning[MAX_MULTIPOLE_TERMS]; /* the tables' coefficients */
    /* For one point at a time, the terms are gathered by their power of v, and m runs along a
     * vector. */
    double held_chi[2];
    ByMode rho[RESIDUAL_ORDERS], rho_logarithm[RESIDUAL_ORDERS], f[RESIDUAL_ORDERS];
} Multipoles;

void eob_multipoles_create(Multipoles *multipoles);
void eob_multipoles_set(Multipoles *multipoles, Masses masses);

/* The mode's factor of mass, |c_(l+epsilon)(nu)|, without its delta for odd m. */
double eob_mass_factor(double nu, Mode mode);

/* dp_phi/dt at each point of an orbit, which is padded. */
void eob_torques(const Multipoles *multipoles, Columns orbit, double *torques);

/* The same at one point, for the spins that were last held. The point's own are not read. */
void eob_multipoles_hold(Multipoles *multipoles, const double chi[2]);
double eob_torque(const Multipoles *multipoles, const double point[ORBIT_COLUMNS]);

/* The residual amplitude of (3,3) alone has an imaginary part. */
enum { IMAGINARY_33 = EOB_MODES, AMPLITUDE_COLUMNS };

/* Each mode without its phase factors: positive factors times the residual amplitude, which has a
 * sign. `calibration` holds the free coefficient of f in (2,1), (4,3) and (5,5). The orbit is
 * padded. */
void eob_amplitudes(const Multipoles *multipoles, const double calibration[EOB_MODES],
                    Columns orbit, Columns amplitudes);
