/* One model's part of a run: its sampler, on a fast likelihood that is held to the plain one. */
#pragma once

#include "analysis/fast_likelihood.h"
#include "analysis/outcome.h"
#include "sampler/sampler.h"

typedef struct Stratum Stratum;

/* Borrows the problem and the guide, which has finished or is NULL. */
Stratum *stratum_create(const Problem *problem, int model, const Stratum *guide, Random random,
                        ChorusError *error);
void stratum_free(Stratum *stratum);

void stratum_round(Stratum *stratum, double more_effective);

/* Measures the fast path against the plain likelihood at samples of the posterior, and refines it
 * until they agree or it can be refined no more. */
bool stratum_check(Stratum *stratum, ChorusError *error);

const Draws *stratum_draws(const Stratum *stratum);
const double *stratum_weights(const Stratum *stratum);
ModelDiagnostics stratum_diagnostics(const Stratum *stratum);

/* The sampler's, with any doubt about the fast path. */
Diagnosis stratum_diagnosis(const Stratum *stratum);

const Finding *stratum_finding(const Stratum *stratum, int index);

/* A draw with all 15 parameters. Each `repeat` has its own extrinsic ones. */
Sample stratum_sample(const Stratum *stratum, int index, int repeat, Random *random);
