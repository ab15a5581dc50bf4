/* What all the models of a run share. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/focus.h"
#include "likelihood/ladder.h"

typedef struct {
    const Analysis *analysis;
    Store store;
    const ModelKind *kinds[MAX_MODELS];
    ExtrinsicPrior extrinsic;
    Coordinates coordinates;
    Focus focus;
    Ladder *ladder;
} Problem;

/* Borrows the analysis. Refuses a model's settings, or a prior that a run cannot hold. */
Problem *problem_create(const Analysis *analysis, Store store, ChorusError *error);
void problem_free(Problem *problem);
