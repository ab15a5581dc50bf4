/* From co-precessing modes and their angles to what one observer sees. */
#pragma once

#include "model/phenomx/angles.h"
#include "model/phenomx/modes.h"

/* One harmonic for each order m among the wanted modes. `bin_roots` holds each bin's cube root. */
void twist(const Source *source, const Modes *modes, const Angles *angles, View view,
           double duration_s, const double *bin_roots, Frequencies frequencies,
           Harmonics *harmonics);
