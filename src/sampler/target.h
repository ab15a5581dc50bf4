/* What the sampler knows of a problem. Every function is called from several threads at once. */
#pragma once

#include <stddef.h>

#include "base/random.h"
#include "base/store.h"

enum { MAX_DIMENSION = 14 };

typedef struct {
    double at[MAX_DIMENSION];
} Position;

typedef struct {
    int dimension;
    /* Zero for a coordinate that does not wrap round. One that does lies in [0, period). */
    double period[MAX_DIMENSION];
    const void *context;
    void (*draw)(const void *context, Random *random, Position *position);
    /* The density that `draw` follows; minus infinity wherever a position is not allowed. */
    double (*log_density)(const void *context, const Position *position);
    /* NULL if that density is the prior. If not, ln of the prior over it at an allowed position.
     * The tempering then leaves the prior out, so a peak that the draws favour is climbed however
     * little room the prior gives it. */
    double (*log_prior_ratio)(const void *context, const Position *position);
    /* Functions of a position in which the likelihood may be simpler than in its coordinates.
     * There are at most 12, and at most 5 periodic coordinates. */
    int hint_count;
    void (*hints)(const void *context, const Position *position, float *hints);
} Space;

/* One call of the likelihood. */
typedef struct {
    const Position *position;
    int thread;
    Random random;
    /* Below this ln L, a rough estimate will do. */
    double negligible;
    /* Stays with the draw. Every byte of it is to be set. */
    void *payload;
} Request;

typedef struct {
    Space space;
    void *context;
    size_t payload_size;
    Store store; /* for each round's likelihoods and payloads */
    /* ln of the likelihood, or of an unbiased estimate of it. NaN where it cannot be found. */
    double (*log_likelihood)(void *context, const Request *request);
    /* NULL, or a factor from 0 to 1 by which the caller will also reweigh the draws. Some then aim
     * at that product, which may lie in the posterior's tail. */
    double (*interest)(void *context, const void *payload);
} Target;
