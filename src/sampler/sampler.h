/* Adaptive importance sampling. Rounds of independent draws lead from the prior to the posterior,
 * through prior x likelihood^beta, and then add effective samples for as long as they are asked. */
#pragma once

#include "sampler/diagnosis.h"

/* The draws from the prior with which a sampler starts. */
enum { FIRST_ROUND = 4000 };

typedef struct Sampler Sampler;

/* A sampler of a similar likelihood on the same space, or NULL. The one that it guides starts from
 * its last round at or below `beta`, and not from the prior. It must outlive that one. */
typedef struct {
    const Sampler *sampler;
    double beta;
} Guide;

Sampler *sampler_create(const Target *target, Guide guide, int threads, Random random);
void sampler_free(Sampler *sampler);

/* Adapts to the draws so far and makes more: enough to add about `more_effective` samples, within
 * the limits of a round. */
void sampler_round(Sampler *sampler, double more_effective);

/* Finds the likelihood of every draw that matters again, after it has changed a little. */
void sampler_refresh(Sampler *sampler);

const Draws *sampler_draws(const Sampler *sampler);

/* The posterior's normalised weight for each draw. */
const double *sampler_weights(const Sampler *sampler);

const Diagnosis *sampler_diagnosis(const Sampler *sampler);
