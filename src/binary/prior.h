/* The prior on a binary: independent distributions, cut by constraints. */
#pragma once

#include "base/random.h"
#include "binary/distribution.h"
#include "binary/quantity.h"

typedef struct Prior Prior;

/* NULL for a quantity that is derived or only constrained. Those that have a distribution fix the
 * binary exactly once. PHASE, PSI, RA, DEC, LUMINOSITY_DISTANCE and GEOCENT_TIME always have one,
 * and no constraint involves them. */
const Distribution *prior_distribution(const Prior *prior, Quantity quantity);

/* Where the signal arrives at the time that GEOCENT_TIME's distribution describes. */
typedef struct {
    char name[8];         /* a detector's, or "geocent" */
    double position_s[3]; /* Earth-fixed, in light-seconds */
} TimeReference;

const TimeReference *prior_time_reference(const Prior *prior);

/* From the Earth's centre to there. */
double prior_time_delay_s(const Prior *prior, const Parameters *parameters);

/* bilby's name for what a quantity's distribution describes, such as `H1_time`. */
const char *prior_parameter_name(const Prior *prior, Quantity quantity);

/* Whether a binary passes every constraint. Its extrinsic parameters may be NaN. */
bool prior_allows(const Prior *prior, const Parameters *parameters);

/* ln of the share of the distributions' product that the constraints keep. */
double prior_log_allowed_share(const Prior *prior);

/* bilby's `log_prior`. Like bilby's, it does not renormalise a Sine or Cosine on a narrowed range.
 */
double prior_log_density(const Prior *prior, const Parameters *parameters);

/* The binary at these cumulative probabilities, one for each distribution. No constraint applies.
 */
Parameters prior_quantile(const Prior *prior, const double probabilities[PARAMETER_COUNT]);

/* An independent draw. */
Parameters prior_draw(const Prior *prior, Random *random);

/* What turns distances into redshifts. */
const Cosmology *prior_cosmology(const Prior *prior);

/* A quantity must lie strictly between the two. */
typedef struct {
    Quantity quantity;
    double minimum, maximum;
} Constraint;

/* NULL for a quantity that has none. */
const Constraint *prior_constraint(const Prior *prior, Quantity quantity);

/* Whether the distribution came from the default prior, for want of the user's own. */
bool prior_is_default(const Prior *prior, Quantity quantity);

/* The first quantity on which two priors differ, or QUANTITY_COUNT. */
Quantity prior_difference(const Prior *first, const Prior *second);

/* A prior is built by creating it, adding to it and finishing it. It takes over the cosmology and
 * each distribution, even one that it refuses. */
Prior *prior_create(Cosmology *cosmology);
bool prior_add(Prior *prior, Quantity quantity, Distribution *distribution, bool is_default,
               ChorusError *error);
void prior_set_time_reference(Prior *prior, const TimeReference *reference);
bool prior_constrain(Prior *prior, Constraint constraint, ChorusError *error);

/* Refuses a prior that over- or under-determines the binary, or whose constraints leave nothing. */
bool prior_finish(Prior *prior, ChorusError *error);

void prior_free(Prior *prior);
