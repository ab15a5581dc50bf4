/* How one round chooses its draws. Cheap candidates come from a mixture and from the prior. Each is
 * kept with a known chance, which follows its guessed importance and is never zero. Scouts
 * join them. */
#pragma once

#include <stdbool.h>

#include "sampler/scouts.h"
#include "sampler/surrogate.h"

/* The draws aim at the tempered posterior and, to keep its surroundings known, at a hotter one. */
enum { AIMS = 2 };

typedef struct {
    bool adapted; /* if not, candidates come from the prior and all are kept */
    Mixture mixture;
    Surrogate surrogate;
    double aim_offsets[AIMS];
    double log_certain; /* the importance at which a candidate is always kept */
    double least_chance;
    double yield; /* the share of candidates that are kept */
    long candidate_count;
    Scouts scouts;
} Proposal;

/* The first round's. */
void proposal_start(Proposal *proposal, const Space *space, int threads, Random random);

/* Moves the proposal on to the lesson's temperature. */
void proposal_adapt(Proposal *proposal, const Space *space, const Lesson *lesson, Random random);

/* Sets how many candidates give about `wanted` draws, and returns those that are kept, to be freed
 * by the caller. They depend on the stream alone, not on the threads. */
Position *proposal_draw(Proposal *proposal, const Space *space, int wanted, int threads,
                        Random random, int *count);

/* ln of the draws that the round expects in a unit of volume, for at most CHUNK positions. */
void proposal_log_intensity(const Proposal *proposal, const Space *space, int count,
                            const Position *positions, const double *log_start,
                            double *log_intensity);
