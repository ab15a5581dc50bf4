/* What a run finds. */
#pragma once

#include "analysis/analysis.h"
#include "likelihood/plain.h"

typedef struct {
    Parameters parameters;
    Overlaps overlaps;
    int model;
    const float *curves; /* of the calibration, detector after detector; borrowed */
} Sample;

typedef enum {
    CHOSEN_PRIOR, /* the answer: the chosen prior on models, or the one model */
    EVIDENCE_WEIGHTED,
    EQUALLY_WEIGHTED,
    SINGLE_MODEL,
} Weighting;

typedef struct {
    Weighting weighting;
    int model; /* for SINGLE_MODEL */
    int sample_count;
    Sample *samples; /* equally weighted, in random order */
    float *curves;   /* what the samples borrow */
    double log_bayes_factor, log_evidence_error;
    double effective_samples;
    double share_outside_fits;
    double model_probability[MAX_MODELS];
    double mean_prior_weight[MAX_MODELS];
    bool converged;
    char doubt[256]; /* why not */
} Posterior;

/* What one model cost, and how its draws behaved. */
typedef struct {
    long waveforms, failures;
    double pareto_k;
    double fast_path_error; /* root mean square, in ln L, against the plain likelihood */
} ModelDiagnostics;

typedef struct {
    /* The answer comes first. With one model it is the only one. */
    int posterior_count;
    Posterior posteriors[MAX_MODELS + 3];
    ModelDiagnostics models[MAX_MODELS];
    double wall_seconds, cpu_seconds;
} Outcome;

void outcome_free(Outcome *outcome);
