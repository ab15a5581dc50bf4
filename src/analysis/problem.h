/* What all the models of a run share. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/focus.h"
#include "likelihood/ladder.h"

/* The best draw of a search of the masses. */
typedef struct {
    int model;
    long waveforms;
    double log_likelihood;
    double log_evidence; /* of its own share of the prior; minus infinity if there was no search */
} Sighting;

typedef struct {
    const Analysis *analysis;
    Store store;
    const ModelKind *kinds[MAX_MODELS];
    ExtrinsicPrior extrinsic;
    Coordinates coordinates;
    Focus focus;
    Ladder *ladder;
    Sighting sighting;
} Problem;

/* Borrows the analysis. Refuses a model's settings, or a prior that a run cannot hold. */
Problem *problem_create(const Analysis *analysis, Store store, ChorusError *error);

/* The same, with an isotropic prior on the extrinsic angles and a wide one on the time. A draw then
 * has only the binary itself to hit. */
Problem *problem_for_search(const Problem *problem);

void problem_free(Problem *problem);
