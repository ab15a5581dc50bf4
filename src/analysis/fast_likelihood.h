/* One model's likelihood as its sampler sees it: on the compressed data, and integrated over the
 * extrinsic parameters and the calibration. */
#pragma once

#include "analysis/problem.h"
#include "likelihood/extrinsic.h"
#include "sampler/draws.h"

/* A draw that resampling repeats takes these in turn. */
enum { PICKS = 4 };

/* What stays with each draw. */
typedef struct {
    Pick picks[PICKS];
    float model_prior[MAX_MODELS];
    float variance_at_unit_effort; /* NaN for a rough estimate */
    bool inside_fits;
    float curves[]; /* of the calibration, if it is uncertain */
} Finding;

typedef struct FastLikelihood FastLikelihood;

/* Borrows the problem. It starts with the effort of a `similar` one, unless that is NULL. */
FastLikelihood *fast_likelihood_create(const Problem *problem, int model,
                                       const FastLikelihood *similar, ChorusError *error);
void fast_likelihood_free(FastLikelihood *likelihood);

/* Its payloads are findings. */
Target fast_likelihood_target(FastLikelihood *likelihood);

/* Sets the extrinsic integral's effort from its noise at the draws from `first_fresh` on. */
void fast_likelihood_tune(FastLikelihood *likelihood, const Draws *draws, int first_fresh);

/* Takes more frequencies and arrival times. False if it has as many as it may. */
bool fast_likelihood_refine(FastLikelihood *likelihood);

long fast_likelihood_waveform_count(const FastLikelihood *likelihood);
