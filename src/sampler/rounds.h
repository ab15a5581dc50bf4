/* A sampler's history: each round's proposal, and the draws of all. */
#pragma once

#include <glib.h>

#include "sampler/proposal.h"

typedef struct {
    Proposal *proposal;
    int first, end; /* its draws */
} Round;

typedef struct {
    int count;
    Round *list;
    Draws draws;
} Rounds;

static inline double round_beta(const Round *round) {
    return round->proposal->surrogate.beta;
}

static inline const Round *rounds_last(const Rounds *rounds) {
    return &rounds->list[rounds->count - 1];
}

/* How many were drawn at beta = 1. They are the last. */
int rounds_cold_count(const Rounds *rounds);

/* Makes about `wanted` draws from a proposal, which it takes over, and updates every intensity.
 * Their likelihoods are NaN. */
void rounds_add(Rounds *rounds, Proposal *proposal, const Space *space, int wanted, int threads,
                Random random);

void rounds_free(Rounds *rounds);
