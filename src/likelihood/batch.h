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

static inline void fill_lanes(float *values, Span lanes, float value) {
    for (int lane = lanes.first; lane < lanes.end; lane++) {
        values[lane] = value;
    }
}

/* How long before the Earth's centre a place sees the signal. */
static inline float batch_lead_s(const Batch *batch, int lane, const double position_s[3]) {
    return (float)position_s[0] * batch->direction[0][lane] +
           (float)position_s[1] * batch->direction[1][lane] +
           (float)position_s[2] * batch->direction[2][lane];
}

static inline double batch_arrival_s(const Batch *batch, int lane, const Detector *detector) {
    return (double)batch->time_s[lane] - batch_lead_s(batch, lane, detector->position_s);
}
