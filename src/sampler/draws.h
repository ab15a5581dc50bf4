/* Every point at which the likelihood has been found, from all rounds. */
#pragma once

#include "sampler/target.h"

typedef struct {
    int count;
    Position *positions;
    double *log_start, *log_prior_ratio; /* the space's density, and the prior over that */
    double *log_likelihood;              /* NaN where it failed */
    double *log_emphasis; /* what the target's interest adds to the aim of later rounds */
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

/* ln of what multiplies the space's density in the posterior. */
static inline double draws_log_posterior(const Draws *draws, int index) {
    return draws->log_likelihood[index] + draws->log_prior_ratio[index];
}

/* The same for what a round at that temperature aims at. */
static inline double draws_log_aim(const Draws *draws, int index, double beta) {
    return draws->log_emphasis[index] +
           (beta == 1 ? draws_log_posterior(draws, index) : beta * draws->log_likelihood[index]);
}

/* Its greatest among the first `count`. */
double draws_best(const Draws *draws, int count, double beta);

/* Its mean, under normalised weights. */
double draws_mean(const Draws *draws, double beta, const double *weights);

/* Normalised weights for that aim. */
void draws_weights(const Draws *draws, double beta, double *weights);

/* The same for the posterior. Returns ln of the evidence. */
double draws_posterior_weights(const Draws *draws, double *weights);
