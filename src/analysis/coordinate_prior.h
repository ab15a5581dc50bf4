/* The prior, in the sampler's coordinates. It ignores the share that constraints cut from it. */
#pragma once

#include "analysis/coordinates.h"

/* With the mass coordinates of `masses` in place of the prior's, unless that is NULL. */
void coordinates_draw(const Coordinates *coordinates, const Position *masses, Random *random,
                      Position *position);

/* Minus infinity wherever a position is not allowed. */
double coordinates_log_prior(const Coordinates *coordinates, const Position *position);

/* The density of the mass coordinates alone. */
double coordinates_mass_density(const Coordinates *coordinates, const Position *position);

/* Of the free mass coordinates: none, one or two. */
typedef struct {
    int count;
    double lowest[2], highest[2];
} MassRanges;

/* What the distributions and the constraints allow, nearly. */
MassRanges coordinates_mass_ranges(const Coordinates *coordinates, Random random);

static inline double mass_range_at(const MassRanges *ranges, int index, double share) {
    return ranges->lowest[index] + share * (ranges->highest[index] - ranges->lowest[index]);
}
