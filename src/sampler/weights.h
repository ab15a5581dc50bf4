/* What importance weights say of themselves, and how they become equal. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/random.h"

/* ln(e^a + e^b), to single precision. */
static inline double log_sum(double a, double b) {
    return fmax(a, b) + logf(1 + expf((float)-fabs(a - b)));
}

/* Turns ln of weights into weights that sum to one, and returns ln of their sum. If all are zero,
 * they stay so. */
double weights_normalise(int count, double *weights);

/* Kish's effective sample size. */
double weights_effective_count(int count, const double *weights);

/* Lowers the largest weights, as little as gives that effective size, and normalises. */
void weights_flatten(int count, double *weights, double effective_count);

/* The shape k of the tail's generalised Pareto distribution. Beyond 0.7 the weights' mean cannot be
 * trusted (Vehtari et al., arXiv:1507.02646). */
double weights_pareto_shape(int count, const double *weights);

/* Whether normalised weights have such a tail, with a weight in it large enough to matter. */
bool weights_have_heavy_tail(int count, const double *weights);

/* Systematic resampling of normalised weights. The chosen indices do not decrease. */
void weights_resample(int count, const double *weights, Random *random, int chosen_count,
                      int *chosen);
