/* The black hole that a binary leaves, by the fits to numerical relativity that PESummary averages.
 * The spins are taken as they are at the reference frequency. */
#pragma once

#include "binary/binary.h"

/* In the detector frame. */
double remnant_mass_msun(const Parameters *parameters);

/* The dimensionless magnitude. */
double remnant_spin(const Parameters *parameters);

/* Of the innermost stable circular orbit, in units of the mass. A negative spin is retrograde. */
double isco_radius(double spin);

/* A particle's energy and angular momentum on that orbit, per unit of its mass. */
double isco_energy(double radius);
double isco_momentum(double radius);
