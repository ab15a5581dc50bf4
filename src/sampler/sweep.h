/* Finds the likelihood of many draws, in threads, or recalls it from the target's store. */
#pragma once

#include "sampler/draws.h"

typedef struct {
    const Target *target;
    int threads;
    Random random;     /* each draw takes the branch of its index */
    int serial;        /* tells one sampler's sweeps apart */
    double negligible; /* in draws_log_posterior() */
} Sweep;

/* For the draws from `first` on, but for those already known to be negligible. */
void sweep_likelihoods(const Sweep *sweep, Draws *draws, int first);
