/* The strata's draws, weighted together into one posterior. */
#pragma once

#include "analysis/stratum.h"

/* A little, so that one more round is usually the last. */
static const double AIM_BEYOND_TARGET = 1.03;

typedef struct {
    const Problem *problem;
    Stratum *const *strata;
    int first[MAX_MODELS + 1]; /* where each model's weights start */
    double *weights;           /* normalised */
    Posterior posterior;       /* all but its samples */
} Pool;

Pool pool_create(const Problem *problem, Stratum *const *strata, Weighting weighting, int model);
void pool_free(Pool *pool);

/* A model's further draws, as effective samples of its own. */
typedef struct {
    int model;
    double more_effective; /* zero when none are needed */
} Need;

/* What would most cheaply bring the pool to the analysis's effective samples, or else dilute a
 * weight that stands out. */
Need pool_need(const Pool *pool);

/* The posterior with equally weighted samples, which the caller owns. */
Posterior pool_resample(const Pool *pool, Random random);
