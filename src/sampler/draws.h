/* Every point at which the likelihood has been found, from all rounds. */
#pragma once

#include "sampler/target.h"

typedef struct {
    int count;
    Position *positions;
    double *log_prior;
    double *log_likelihood; /* NaN where it failed */
    /* ln of how many draws all rounds together expect in a unit of volume here. Dividing by it
     * weighs a draw by the balance heuristic (Veach and Guibas 1995; Cornuet et al. 2012). That
     * makes the most of every draw, but has a small bias: later rounds were fitted to it. */
    double *log_intensity;
    /* The same for the draw's own round alone, which has no such bias. */
    double *log_own_intensity;
    size_t payload_size;
    char *payloads;
} Draws;

/* Makes room for more at the end, and counts them. */
void draws_extend(Draws *draws, int more);
void draws_free(Draws *draws);

static inline void *draws_payload(const Draws *draws, int index) {
    return draws->payloads + index * draws->payload_size;
}

/* Normalised weights for prior x likelihood^beta. Returns ln of that product's integral. */
double draws_weights(const Draws *draws, double beta, double *weights);

/* Over draws with such weights. */
double draws_mean_log_likelihood(const Draws *draws, const double *weights);
