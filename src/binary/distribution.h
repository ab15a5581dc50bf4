/* bilby's one-dimensional priors. */
#pragma once

#include <stdbool.h>

typedef struct Distribution Distribution;

/* A fixed value has equal ends. An unbounded side is infinite. */
double distribution_minimum(const Distribution *distribution);
double distribution_maximum(const Distribution *distribution);
bool distribution_is_fixed(const Distribution *distribution);

/* Normalised, and zero outside the range. */
double distribution_density(const Distribution *distribution, double value);
double distribution_cdf(const Distribution *distribution, double value);
double distribution_quantile(const Distribution *distribution, double probability);
