/* The co-precessing modes of IMRPhenomXHM (Garcia-Quiros et al., arXiv:2001.10914), from LAL. */
#pragma once

#include "base/spline.h"
#include "model/phenomx/source.h"

typedef enum { MODE_21, MODE_22, MODE_32, MODE_33, MODE_44, PHENOM_MODE_COUNT } PhenomMode;

/* In the order of m. */
extern const Mode PHENOM_MODES[PHENOM_MODE_COUNT];

/* The knots are u, the cube root of the frequency. With the post-Newtonian powers taken out, both
 * columns vary slowly: the mode (l, -m) is MODE_AMPLITUDE u^-3.5 exp(i MODE_PHASE u^-5), in units
 * of the total mass squared over the distance. */
enum { MODE_AMPLITUDE, MODE_PHASE, MODE_COLUMNS };

/* Where the asymmetric mode of IMRPhenomXO4a changes form, as a share of the ringdown frequency. */
#define ASYMMETRY_TRANSITION 0.85

typedef struct {
    double transition_phase, transition_phase_slope; /* of the (2,2) mode */
    bool wanted[PHENOM_MODE_COUNT];
    Spline tables[PHENOM_MODE_COUNT]; /* with no knots where a mode is unwanted or vanishes */
    double phase_offsets[PHENOM_MODE_COUNT]; /* add to the phase, which is then small at merger */
} Modes;

Modes modes_create(const bool *wanted);
void modes_free(Modes *modes);

/* Over the source's band, for its final spin. */
bool modes_tabulate(Modes *modes, Source *source, LALDict *dictionary);
