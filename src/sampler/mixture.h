/* A mixture of Student-t distributions, fitted to weighted points. */
#pragma once

#include "sampler/ellipsoid.h"

enum { COMPONENTS = 48 };
/* Points go through the mixture and the surrogate this many at a time. */
enum { CHUNK = 64 };
/* 1, each coordinate and each product of two, padded to whole vectors. */
enum { MAX_MONOMIALS = 128 };

typedef struct {
    /* The components live in the ball of this ellipsoid, where floats suffice. */
    Ellipsoid whole;
    int count;
    Ellipsoid components[COMPONENTS];
    double shares[COMPONENTS];
    /* Each component's squared distance as a polynomial, so that one matrix product finds all. */
    float distance[MAX_MONOMIALS][COMPONENTS];
    float log_height[COMPONENTS];
} Mixture;

/* By expectation-maximisation, from a random start. The weights are normalised. The fewer their
 * effective number, the fewer the components. */
void mixture_fit(Mixture *mixture, const Space *space, int count, const Position *positions,
                 const double *weights, int threads, Random *random);

/* False for a draw that falls outside a period, and is void. */
bool mixture_draw(const Mixture *mixture, Random *random, Position *position);

/* For at most CHUNK positions. */
void mixture_log_density(const Mixture *mixture, int count, const Position *positions,
                         double *log_density);
