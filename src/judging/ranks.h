/* Whether posteriors are calibrated: the statistics of a P-P test (Cook, Gelman and Rubin 2006). */
#pragma once

#include "analysis/outcome.h"

/* A model drawn from its prior at these parameters: equation 6 of arXiv:2409.19404. */
int draw_model(const Analysis *analysis, const Parameters *parameters, Random *random);

/* The share of the posterior below the injected value. */
double truth_rank(const Analysis *analysis, const Posterior *posterior, Quantity quantity);

/* The probability of the models that are likelier than the injected one, and a random share of its
 * own. Like a rank, it is uniform when the probabilities are calibrated. */
double model_rank(const double *probabilities, int count, int injected, Random *random);

/* Of the two-sided Kolmogorov-Smirnov test against the uniform law, for this very count. */
double uniformity_p_value(const double *ranks, int count);

/* Fisher's combination, as in bilby. It takes the tests to be independent. */
double combined_p_value(const double *p_values, int count);

/* The share of the truths that the central 90% intervals hold. */
double interval_coverage(const double *ranks, int count);
