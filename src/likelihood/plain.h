/* The Whittle likelihood on the full frequency grid, with nothing compressed. */
#pragma once

#include "detector/network.h"
#include "likelihood/curve.h"
#include "model/model.h"

/* The inner products (d|h) and (h|h) in each detector. */
typedef struct {
    double complex data_signal[MAX_DETECTORS];
    double signal_signal[MAX_DETECTORS];
} Overlaps;

/* ln of the likelihood's ratio to noise. */
double overlaps_log_likelihood(const Overlaps *overlaps, int detector_count);

/* A workspace for one thread. It borrows the network. */
typedef struct PlainLikelihood PlainLikelihood;
PlainLikelihood *plain_likelihood_create(const Network *network);
void plain_likelihood_free(PlainLikelihood *likelihood);

/* False where the model fails. `data_signal` is 4/T sum of conj(h) d / S, as in bilby. */
bool plain_overlaps(PlainLikelihood *likelihood, Model *model, const Parameters *parameters,
                    Overlaps *overlaps);

/* After that, and at the same parameters: one detector's ln L, bin by bin from the first. */
void plain_terms(const PlainLikelihood *likelihood, const Parameters *parameters, int detector,
                 const Terms *terms);

/* -(d|d)/2. */
double noise_log_likelihood(const Network *network);
