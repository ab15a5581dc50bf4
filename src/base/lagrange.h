/* Polynomial interpolation through a few neighbouring points. */
#pragma once

/* The weight of each of `count` nodes in the value at x. */
static inline void lagrange_weights(int count, const float *nodes, float x, float *weights) {
#pragma omp simd
    for (int j = 0; j < count; j++) {
        float numerator = 1;
        float denominator = 1;
#pragma GCC unroll 16
        for (int k = 0; k < count; k++) {
            numerator *= k == j ? 1 : x - nodes[k];
            denominator *= k == j ? 1 : nodes[j] - nodes[k];
        }
        weights[j] = numerator / denominator;
    }
}
