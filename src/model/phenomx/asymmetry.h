/* The part of IMRPhenomXO4a's (2,2) mode that is odd across the orbital plane (arXiv:2310.16980).
 */
#pragma once

#include "model/phenomx/angles.h"

/* With phi the phase of the even part, the odd part's is phi / 2 + alpha + early_slope f under the
 * transition frequency, and phi + late_offset above. The observer adds a constant. */
typedef struct {
    bool present;
    double transition_frequency, early_slope, late_offset;
    /* Its amplitude over the even part's, at each bin up to `last_bin`, and constant from there. */
    double *ratios;
    int last_bin;
} Asymmetry;

/* `ratios` has room for every bin of the band. */
void asymmetry_solve(Asymmetry *asymmetry, const Source *source, const Modes *modes,
                     const Angles *angles);
