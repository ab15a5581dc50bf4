/* The posterior's weights, and whether they can be trusted. */
#pragma once

#include "sampler/rounds.h"

typedef struct {
    double beta; /* of the last round */
    double log_evidence, effective_count;
    /* Of the weights' tail. */
    double pareto_shape;
    /* The last round's effective samples for each call. */
    double efficiency;
    /* The share of the posterior, by the surrogate's guess, where the likelihood failed. */
    double failed_share;
    /* Why the draws cannot yet be trusted, whatever their effective size; or NULL. */
    const char *doubt;
} Diagnosis;

/* Fills a normalised weight for each draw. Once beta has reached 1, only rounds drawn there count,
 * each with its own intensity. */
Diagnosis diagnose(const Rounds *rounds, const Space *space, double *weights);
