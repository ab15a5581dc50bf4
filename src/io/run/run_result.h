/* The result files of a run. */
#pragma once

#include "analysis/run.h"
#include "io/result/result.h"
#include "io/run/analysis_load.h"
#include "io/run/outdir.h"

/* Samples, carrying on from any checkpoint, and writes the results. Call run_prepare_outdir()
 * before, and outcome_free() after, even a failure. */
bool run_to_files(const Job *job, Progress progress, Outcome *outcome, ChorusError *error);

/* Says which result is not converged, and why. */
bool check_converged(const Job *job, const Outcome *outcome, ChorusError *error);
