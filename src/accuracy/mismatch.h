/* How far a model is from a reference: section 4.1 of arXiv:2409.19404. */
#pragma once

#include "detector/noise_curve.h"
#include "model/model.h"

/* The noise curve that is taken when none is given. */
#define DEFAULT_MISMATCH_NOISE "aLIGO_ZERO_DET_high_P"

/* The two models have the same duration. The band ends at the model's maximum frequency. */
typedef struct {
    ModelSettings model, reference;
    const NoiseCurve *noise;
    double minimum_frequency_hz;
} MismatchSettings;

typedef struct {
    double mean, deviation;
} Mismatch;

/* A workspace for one thread, made like a Model's. */
typedef struct Mismatcher Mismatcher;
Mismatcher *mismatcher_create(const MismatchSettings *settings, ChorusError *error);
void mismatcher_free(Mismatcher *mismatcher);

/* Equation 3, over 7 polarisabilities, 6 phases and 7 inclinations of the signal. */
bool mismatch_averaged(Mismatcher *mismatcher, const Binary *binary, Mismatch *mismatch,
                       ChorusError *error);

/* Of h+ in one view of a binary with aligned spins, over the template's time and orbital phase. */
bool mismatch_aligned(Mismatcher *mismatcher, const Binary *binary, View view, Mismatch *mismatch,
                      ChorusError *error);
