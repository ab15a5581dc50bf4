/* The stream of numpy.random.default_rng(seed), so that a seed gives the noise that bilby gets. */
#pragma once

#include <stdint.h>

enum { ZIGGURAT_LAYERS = 256 };

typedef struct {
    unsigned __int128 state, increment;
    double edge[ZIGGURAT_LAYERS]; /* of each layer, from the top; the base's comes first */
} NumpyRandom;

NumpyRandom numpy_random(uint64_t seed);

/* The next value of standard_normal(), to rounding. */
double numpy_normal(NumpyRandom *random);
