/* bilby's one-dimensional priors. */
#pragma once

#include "base/error.h"
#include "binary/cosmology.h"

typedef struct Distribution Distribution;

typedef enum {
    LAW_FIXED,
    LAW_UNIFORM,
    LAW_POWER,
    LAW_SINE,
    LAW_COSINE,
    LAW_GAUSSIAN,
    LAW_COMPONENT_MASS_RATIO, /* that of uniform component masses */
    LAW_COMOVING_VOLUME,
    LAW_SOURCE_FRAME,
    LAW_ALIGNED_SPIN,
} Law;

/* A law and its settings. Each law reads only its own. */
typedef struct {
    Law law;
    double minimum, maximum;
    double alpha;
    double mu, sigma;
    bool periodic;
    const Cosmology *cosmology;         /* borrowed */
    Distribution *magnitude, *cos_tilt; /* of an aligned spin; the distribution takes them over */
} Shape;

/* Refuses an empty range, or a law that cannot be normalised on it. */
Distribution *distribution_create(const Shape *shape, ChorusError *error);
void distribution_free(Distribution *distribution);
const Shape *distribution_shape(const Distribution *distribution);

/* Cuts off what lies beyond physical bounds, such as the end of `maximum=3.1416` or a Gaussian's
 * far tail. Refuses to cut more than that. */
bool distribution_confine(Distribution *distribution, double minimum, double maximum,
                          ChorusError *error);

/* A fixed value has equal ends. An unbounded side is infinite. */
double distribution_minimum(const Distribution *distribution);
double distribution_maximum(const Distribution *distribution);
bool distribution_is_fixed(const Distribution *distribution);

/* Normalised, and zero outside the range. */
double distribution_density(const Distribution *distribution, double value);
double distribution_cdf(const Distribution *distribution, double value);
double distribution_quantile(const Distribution *distribution, double probability);
