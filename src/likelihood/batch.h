/* One vector of draws of the extrinsic parameters. */
#pragma once

#include "likelihood/products.h"

typedef struct {
    /* Drawn first: the phase, the time and the sky. */
    int phase[LANES];
    float time_s[LANES]; /* at the Earth's centre, since the compression's first time */
    float direction[3][LANES];
    float data[MAX_DETECTORS][POLARISATIONS][LANES];
    float forms[MAX_DETECTORS][FORM_TERMS][LANES];
    /* Drawn given those. */
    float cos_2psi[LANES], sin_2psi[LANES], distance_mpc[LANES];
    /* The prior over the density of the draws; and at the end, times the likelihood. */
    float weight[LANES];
    float log_weight[LANES];
} Batch;
