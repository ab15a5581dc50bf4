/* What the IMRPhenomX and IMRPhenomT families share (Pratten et al., arXiv:2004.06503). The total
 * mass is 1. */
#pragma once

#include "base/vector3.h"
#include "binary/binary.h"

/* LAL puts the heavier body first without turning the source frame to match, and so do we. */
Binary phenom_exchanged(const Binary *binary);

/* The MSA angles take the spin-orbit terms of L from Chatziioannou et al., arXiv:1703.03967. */
typedef enum { MOMENTUM_STANDARD, MOMENTUM_MSA } OrbitalMomentum;

/* L, to third post-Newtonian order, where v^3 is the orbit's angular frequency: section IV A. */
double phenom_orbital_momentum(const Binary *binary, double v, OrbitalMomentum momentum);

/* For a state of spin_precession.h: the fit for aligned spins, with the spin in the orbit's plane
 * added in quadrature (section IV D). */
double phenom_final_spin(const Binary *binary, const double *state);
