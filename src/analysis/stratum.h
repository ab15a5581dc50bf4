/* One model's part of a run: its likelihood on the fast path, and its sampler. */
#pragma once

#include "analysis/coordinates.h"
#include "analysis/outcome.h"
#include "likelihood/extrinsic.h"
#include "likelihood/ladder.h"
#include "sampler/sampler.h"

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

/* What the strata of a run share. */
typedef struct {
    const Analysis *analysis;
    Store store;
    ExtrinsicPrior extrinsic;
    Coordinates coordinates;
    Ladder *ladder;
} Problem;

typedef struct Stratum Stratum;

/* The problem is filled before the first round, and outlives the stratum. */
Stratum *stratum_create(const Problem *problem, int model, ChorusError *error);
void stratum_free(Stratum *stratum);

const ModelKind *stratum_kind(const Stratum *stratum);

/* `guide` has finished, or is NULL. */
void stratum_start(Stratum *stratum, const Stratum *guide, Random random);

void stratum_round(Stratum *stratum, double more_effective);

/* Measures the fast path against the plain likelihood at samples of the posterior, and refines it
 * until they agree or it can be refined no more. */
void stratum_check(Stratum *stratum);

const Draws *stratum_draws(const Stratum *stratum);
const double *stratum_weights(const Stratum *stratum);
ModelDiagnostics stratum_diagnostics(const Stratum *stratum);

/* The sampler's, with any doubt about the fast path. */
Diagnosis stratum_diagnosis(const Stratum *stratum);

const Finding *stratum_finding(const Stratum *stratum, int index);

/* A draw with all 15 parameters. Each `repeat` has its own extrinsic ones. */
Sample stratum_sample(const Stratum *stratum, int index, int repeat, Random *random);
