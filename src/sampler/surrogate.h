/* A cheap guess of the tempered likelihood, learned from the draws. It only decides where the true
 * one is worth a call, so its errors cost time and never bias the answer. */
#pragma once

#include "sampler/draws.h"
#include "sampler/perceptron.h"

/* Independent networks. The guess is the highest of theirs, so doubt invites a call. */
enum { ENSEMBLE = 2 };

typedef struct {
    Perceptron networks[ENSEMBLE];
    Ellipsoid ellipsoid; /* of the coordinates that do not wrap round */
    float feature_mean[INPUTS], feature_scale[INPUTS];
    /* The guess is of draws_log_aim() less `reference`, and at most `ceiling`. */
    double beta, reference, ceiling;
} Surrogate;

/* What a surrogate learns from. */
typedef struct {
    const Draws *draws;
    const double *weights; /* normalised; they mark the region to be accurate in */
    double beta;
    const Draws *guide; /* of a similar likelihood, or NULL */
    int threads;
} Lesson;

void surrogate_start(Surrogate *surrogate, Random *random);

/* Carries on from what it knew. */
void surrogate_learn(Surrogate *surrogate, const Space *space, const Lesson *lesson, Random random);

/* For at most CHUNK positions. */
void surrogate_guess(const Surrogate *surrogate, const Space *space, int count,
                     const Position *positions, double *guesses);
