#include "base/random.h"

#include <gsl/gsl_cdf.h>

static const uint64_t GOLDEN_STEP = 0x9e3779b97f4a7c15U;

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

Random random_branch(Random parent, uint64_t key) {
    return (Random){scramble(scramble(parent.state) + scramble(~key) * GOLDEN_STEP)};
}

uint64_t random_bits(Random *random) {
    random->state += GOLDEN_STEP;
    return scramble(random->state);
}

double random_uniform(Random *random) {
    return ((double)(random_bits(random) >> 12U) + 0.5) * 0x1p-52;
}

int random_index(Random *random, int count) {
    return (int)(random_uniform(random) * count);
}

double random_normal(Random *random) {
    return gsl_cdf_ugaussian_Pinv(random_uniform(random));
}
