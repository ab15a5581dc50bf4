/* The prior on the six extrinsic parameters, in the form that their integral needs. */
#pragma once

#include "base/random.h"
#include "binary/prior.h"
#include "likelihood/compression.h"

enum { DISTANCE_KNOTS = 1024 };

typedef struct {
    bool fixed;
    float nearest_mpc, farthest_mpc;
    /* p(D)/D, on knots evenly spaced in ln D. */
    float knots_per_log, log_nearest;
    float density_over_distance[DISTANCE_KNOTS + 1];
} DistancePrior;

typedef struct {
    const Prior *prior;
    /* The integral leaves these to its caller, and takes their values from the binary. Their priors
     * are fixed, or so narrow that draws guided by the data would miss them. */
    bool given[QUANTITY_COUNT];
    /* Whether any other differs from isotropy, or from a flat prior in time. */
    bool shaped;
    double segment_start; /* GPS */
    TimeRange window;     /* of the prior on time, at its reference */
    TimeRange times;      /* all that it allows at the Earth's centre */
    DistancePrior distance;
} ExtrinsicPrior;

ExtrinsicPrior extrinsic_prior_from(const Prior *prior, double segment_start, bool integrate_phase);

/* Makes it isotropic, and flat over a time wide enough for a poor template to find the signal. */
void extrinsic_prior_relax(ExtrinsicPrior *prior, bool integrate_phase);

/* The prior over the isotropic and flat one, for the parameters that are not given. */
double extrinsic_prior_shape(const ExtrinsicPrior *prior, const Parameters *parameters);

/* Moves each angle by whole periods into the range of its prior. */
void extrinsic_prior_unwrap(const ExtrinsicPrior *prior, Random *random, Parameters *parameters);
