/* The fits to numerical relativity that shape the merger and the ringdown. */
#pragma once

#include "base/polynomial.h"
#include "model/seobnr/multipoles.h"

/* Element [i][j] multiplies nu^i chi^j. */
enum { FIT_POWERS = 5 };
typedef double Fit[FIT_POWERS][FIT_POWERS];

static inline double fit_value(const Fit fit, double nu, double chi) {
    double sum = 0;
    for (int power = FIT_POWERS - 1; power >= 0; power--) {
        sum = sum * nu + polynomial(chi, FIT_POWERS, fit[power]);
    }
    return sum;
}

/* chi_S and chi_A are half the sum and half the difference of the spins along the orbit's normal.
 */
typedef struct {
    double nu, delta, chi_s, chi_a;
} FitVariables;

static inline FitVariables fit_variables(Masses masses, const double chi[2]) {
    return (FitVariables){masses.nu, masses.delta, (chi[0] + chi[1]) / 2, (chi[0] - chi[1]) / 2};
}

static inline double effective_fit_spin(FitVariables at) {
    return at.chi_s + at.chi_a * at.delta / (1 - 2 * at.nu);
}

/* A mode at its attachment. */
typedef struct {
    double amplitude;        /* over nu, with the sign of the residual amplitude */
    double slope, curvature; /* the derivatives of its modulus, over nu */
    double frequency, chirp; /* those of its phase, which falls */
} MergerValues;

MergerValues eob_merger_values(FitVariables at, int mode);

/* The amplitude settles as tanh(c1 t + c2), and the phase as ln(1 + d2 exp(-d1 t)). */
typedef struct {
    double c1, c2, d1, d2;
} RingdownShape;

RingdownShape eob_ringdown_shape(FitVariables at, int mode);

/* How long before the orbit crosses the remnant's innermost stable one the ringdown is attached. */
double eob_attachment_lead(Masses masses, const double chi[2]);
