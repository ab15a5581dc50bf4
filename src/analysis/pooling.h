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

/* The model whose further draws would add effective samples most cheaply, and how many effective
 * samples of its own it would need to bring the pool to the analysis's target. */
int pool_weakest_model(const Pool *pool, double *more_effective);

/* The posterior with equally weighted samples, which the caller owns. */
Posterior pool_resample(const Pool *pool, Random random);
