/* One posterior from those of finished runs: arXiv:2506.19990, section VI. */
#pragma once

#include <glib.h>

#include "analysis/outcome.h"

typedef struct {
    int count;
    double effective_samples;
    double log_bayes_factor, log_evidence_error; /* may be NaN for EQUALLY_WEIGHTED */
    const Parameters *parameters;                /* for CHOSEN_PRIOR: masses and spins */
} Ingredient;

typedef struct {
    int count; /* of the picks, which are equally weighted */
    int *rows; /* of each pick: the first ingredient's in rising order, then the second's... */
    int pick_counts[MAX_MODELS]; /* how many are of each ingredient */
    int *order;                  /* a random permutation of the picks */
    double effective_samples;
    double log_bayes_factor, log_evidence_error;
    double share_outside_fits;
    double probability[MAX_MODELS];       /* of each ingredient */
    double mean_prior_weight[MAX_MODELS]; /* for CHOSEN_PRIOR */
} Combination;

void combination_clear(Combination *combination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Combination, combination_clear)

/* At most MAX_MODELS ingredients. For CHOSEN_PRIOR they are the prior's models, in its order. */
bool combine(const Ingredient *ingredients, int count, Weighting weighting, const ModelPrior *prior,
             Random random, Combination *result, ChorusError *error);
