/* The prior on a binary: independent distributions, cut by constraints. */
#pragma once

#include "binary/distribution.h"
#include "binary/quantity.h"

typedef struct Prior Prior;

/* NULL for a quantity that is derived or only constrained. Those that have a distribution fix the
 * binary exactly once. PHASE, PSI, RA, DEC, LUMINOSITY_DISTANCE and GEOCENT_TIME always have one,
 * and no constraint involves them. */
const Distribution *prior_distribution(const Prior *prior, Quantity quantity);

/* Whether a binary passes every constraint. Its extrinsic parameters may be NaN. */
bool prior_allows(const Prior *prior, const Parameters *parameters);

/* ln of the share of the distributions' product that the constraints keep. */
double prior_log_allowed_share(const Prior *prior);

/* bilby's `log_prior`. */
double prior_log_density(const Prior *prior, const Parameters *parameters);
