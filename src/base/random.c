#include "base/random.h"

#include <gsl/gsl_cdf.h>

#include "base/vector.h"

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

/* Box and Muller (1958), Ann. Math. Stat. 29, 610. Each half of 64 bits gives a uniform number. */
VECTORISED void random_normals(Random *random, float *normals) {
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        const uint64_t bits = scramble(random->state + (i + 1) * GOLDEN_STEP);
        const float uniform = ((float)(int32_t)(bits >> 33U) + 0.5F) * 0x1p-31F;
        const float angle = (float)(int32_t)(uint32_t)bits * (float)(M_PI * 0x1p-31);
        normals[i] = sqrtf(-2 * logf(uniform)) * sinf(angle);
    }
    random->state += LANES * GOLDEN_STEP;
}
