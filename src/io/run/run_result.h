/* The result files of a run. */
#pragma once

#include "analysis/run.h"
#include "io/result/result.h"
#include "io/run/analysis_load.h"

/* Where the posterior under this weighting goes. `model` is for SINGLE_MODEL. Free with g_free().
 */
char *run_result_path(const Job *job, Weighting weighting, int model);

/* Of the settings that decide what the samples are drawn from, and how many. Free with g_free(). */
char *run_analysis_checksum(const Job *job);

/* Before sampling: creates the outdir, and refuses one that cannot be written or that holds another
 * analysis's results under this label. */
bool run_prepare_outdir(const Job *job, ChorusError *error);

/* Writes a file for each posterior, the answer last. */
bool run_write_results(const Job *job, const Outcome *outcome, ChorusError *error);

/* Samples, carrying on from any checkpoint, and writes the results. Call run_prepare_outdir()
 * before, and outcome_free() after, even a failure. */
bool run_to_files(const Job *job, Progress progress, Outcome *outcome, ChorusError *error);

/* Says which result is not converged, and why. */
bool check_converged(const Job *job, const Outcome *outcome, ChorusError *error);
