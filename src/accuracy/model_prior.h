/* The prior on models: equation 6 of arXiv:2409.19404. */
#pragma once

#include "accuracy/fit_set.h"
#include "accuracy/mismatch.h"
#include "base/error.h"
#include "binary/binary.h"
#include "model/model.h"

#include <stdbool.h>

enum { MAX_MODELS = 8 };

typedef struct ModelPrior ModelPrior;

/* A model's probability is in proportion to its mismatch to the power of minus `power`
 * (`model-prior-power`), which is not negative. INFINITY always takes the most accurate model. */

/* `model-prior = published` or `FILE`. Refuses a model that has no fit, unless it is the only one.
 * It takes the fits over, even when it fails. */
ModelPrior *model_prior_fitted(FitSet *fits, const ModelSettings *models, int model_count,
                               double power, ChorusError *error);

/* `model-prior = exact`: the aligned mismatch at each call. `settings` holds all but the model. */
ModelPrior *model_prior_exact(MismatchSettings settings, const ModelSettings *models,
                              int model_count, double power, int threads, ChorusError *error);

/* `model-prior = uniform`. */
ModelPrior *model_prior_uniform(int model_count);

/* The name under which a model has its fit. */
const char *fitted_model_name(const ModelSettings *model);

/* Takes NULL too. */
void model_prior_free(ModelPrior *prior);

/* The probability of each of the run's models, in their order. Safe in threads. False where they
 * are not to be trusted: outside the fits' domain, or where an exact mismatch cannot be had. */
bool model_prior_weights(const ModelPrior *prior, const Binary *binary, double iota,
                         double *weights);

/* The mismatches that those follow from, likewise. NaN where the prior has none. */
bool model_prior_log10_mismatches(const ModelPrior *prior, const Binary *binary, double iota,
                                  double *values);

/* The probabilities that follow from those mismatches. */
void model_prior_weigh(const ModelPrior *prior, const double *log10_mismatch, double *weights);
