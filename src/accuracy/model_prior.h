/* The prior on models: equation 6 of arXiv:2409.19404. */
#pragma once

#include "binary/binary.h"

#include <stdbool.h>

enum { MAX_MODELS = 8 };

typedef struct ModelPrior ModelPrior;

/* The probability of each of the run's models, in their order. Safe in threads. */
void model_prior_weights(const ModelPrior *prior, const Binary *binary, double *weights);

/* Whether the binary is inside the domain of the fits. Always true when there are none. */
bool model_prior_covers(const ModelPrior *prior, const Binary *binary);
