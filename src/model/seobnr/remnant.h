/* The black hole that the merger leaves. */
#pragma once

#include <complex.h>

#include "base/spline.h"
#include "model/seobnr/potentials.h"

typedef struct {
    double mass;
    double spin;        /* negative if the orbit was retrograde */
    double isco_radius; /* for the spin that the aligned components alone would give */
} Remnant;

Remnant eob_remnant(Masses masses, Spins spins);

/* The radius of the innermost stable circular orbit, as in a Remnant. */
double eob_isco_radius(Masses masses, const double chi[2]);

/* The fundamental quasinormal frequency of each of the model's modes, against the spin. Release
 * with spline_free(). */
Spline eob_spectrum_create(void);

/* The frequency plus i times the rate of decay. */
double complex eob_quasinormal(const Spline *spectrum, Remnant remnant, int mode);
