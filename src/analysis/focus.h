/* Spreads the sampler's first draws over the masses in some other way than the prior does, and
 * stretches the first mass coordinate to match. The posterior and the evidence are unchanged. */
#pragma once

#include "analysis/coordinate_prior.h"

enum { FOCUS_CELLS = 1024 };

typedef struct {
    const Coordinates *coordinates;
    bool is_set; /* if not, the space is that of the coordinates */
    MassRanges ranges;
    double prior_share; /* of the draws; the rest are even in the stretched coordinate */
    /* The first mass coordinate, where the stretched one goes from 0 to 1 in even steps. */
    double knots[FOCUS_CELLS + 1];
} Focus;

/* For weights above zero, of `count` even parts of the first mass coordinate's range. */
void focus_set(Focus *focus, MassRanges ranges, double prior_share, int count,
               const double *weights);

/* Borrows the focus. */
Space focus_space(const Focus *focus);

/* For an allowed position. */
Parameters focus_binary(const Focus *focus, const Position *position);
