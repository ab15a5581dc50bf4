/* Draws phases and arrival times. Two detectors' times fix a ring on the sky, and a third's fixes
 * two places on it. LANES rings are drawn together, so that their searches overlap in the
 * processor. */
#pragma once

#include "base/vector3.h"
#include "likelihood/arrivals.h"
#include "likelihood/extrinsic_prior.h"

/* What the draws for one binary follow. */
typedef struct {
    const Network *network;
    const ExtrinsicPrior *prior;
    const Products *products;
    const Location *location;
    const Arrivals *arrivals;
    Vector3 given_direction;
    double given_time_s;
} SkyContext;

/* Rank 0 is the loudest. */
static inline const Detector *ranked_detector(const SkyContext *context, int rank) {
    g_assert(rank < MAX_DETECTORS);
    return &context->network->detectors[context->location->loudest_first[rank]];
}

/* How many detectors guide the draws. */
static inline int guiding_count(const SkyContext *context) {
    if (context->prior->given[RA]) {
        return context->prior->given[GEOCENT_TIME] ? 0 : 1;
    }
    return MIN(context->network->count, GUIDING_DETECTORS);
}

enum { RING_DETECTORS = 2 };

/* How many of them have their arrival times on their tables' grids. */
static inline int on_grid_count(const SkyContext *context) {
    return context->prior->given[RA] ? 0 : MIN(RING_DETECTORS, context->network->count);
}

enum { FIRST_TIME, SECOND_TIME, AZIMUTH, POLAR, SEQUENCE_DIMENSIONS };

/* A randomly shifted quasi-random sequence of rings. */
typedef struct {
    const SkyContext *context;
    /* axes[0] points from the loudest detector to the second, and axes[1] on towards the third. */
    Vector3 axes[3];
    double second_s, third_along_s, third_across_s;
    int azimuth_count; /* on each ring; it divides LANES */
    double phase_uniform, phase_step, uniforms[SEQUENCE_DIMENSIONS];
} RingSequence;

typedef struct {
    int phase[LANES];
    int cells[RING_DETECTORS][LANES];
    double first_arrival_s[LANES], cos_polar[LANES];
    /* By [azimuth][ring]. A weight is the prior over the density of the draws. */
    double azimuth_turns[LANES][LANES], weight[LANES][LANES];
} Rings;

/* For so many directions in all. */
RingSequence ring_sequence(const SkyContext *context, int direction_count, Random *random);

void rings_draw(RingSequence *sequence, Rings *rings);
