/* The angles of LAL's PhenomXPrecVersion 320 (Colleoni et al., arXiv:2412.16721). */
#pragma once

#include "model/phenomx/angles.h"
#include "model/phenomx/orbit.h"

/* Where LAL starts them, a little under the band of the highest mode. */
double spin_taylor_start_hz(const ModelSettings *settings, int highest_order);

/* Sets the source's final spin: from the spins at the inspiral's end if `evolved_remnant`, and from
 * those at the reference frequency if not. Where the orbit breaks down, LAL takes the MSA angles.
 */
OrbitOutcome angles_from_spin_taylor(Angles *angles, Orbit *orbit, Source *source,
                                     const ModelSettings *settings, bool evolved_remnant);
