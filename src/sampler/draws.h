/* Every point at which the likelihood has been found, from all rounds. */
#pragma once

#include "sampler/target.h"

typedef struct {
    int count;
    Position *positions;
    double *log_start, *log_prior_ratio; /* the space's density, and the prior over that */
    double *log_likelihood;              /* NaN where it failed */
    /* ln of how many draws all rounds together expect in a unit of volume here. Dividing by it
     * weighs a draw by the balance heuristic (Veach and Guibas 1995; Cornuet et al. 2012). That
     * makes the most of every draw, but has a small bias: later rounds were fitted to it. */
    double *log_intensity;
    /* The same for the draw's own round alone, which has no such bias. */
    double *log_own_intensity;
    size_t payload_size;
    char *payloads;
} Draws;

/* Their likelihoods are NaN, and their intensities zero. */
void draws_append(Draws *draws, const Space *space, int count, const Position *positions);
void draws_free(Draws *draws);

static inline void *draws_payload(const Draws *draws, int index) {
    return draws->payloads + index * draws->payload_size;
}

/* What multiplies the space's density in the target at that temperature, as a logarithm. */
static inline double draws_log_tempered(const Draws *draws, int index, double beta) {
    return beta * draws->log_likelihood[index] + (beta == 1 ? draws->log_prior_ratio[index] : 0);
}

/* Its greatest among the first `count`. */
double draws_best(const Draws *draws, int count, double beta);

/* Its mean, under normalised weights. */
double draws_mean(const Draws *draws, double beta, const double *weights);

/* Normalised weights for that target. Returns ln of its integral. */
double draws_weights(const Draws *draws, double beta, double *weights);
