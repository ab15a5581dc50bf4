/* Where a run's results go, and what they may replace. */
#pragma once

#include "analysis/outcome.h"
#include "io/run/job.h"

/* The label and the file of the posterior under this weighting. `model` is for SINGLE_MODEL. Free
 * them with g_free(). */
char *run_result_label(const Job *job, Weighting weighting, int model);
char *run_result_path(const Job *job, Weighting weighting, int model);

/* Every result file of the run, the answer first. Free them with g_strfreev(). */
GStrv run_result_paths(const Job *job);

/* Before sampling: creates the outdir, and refuses one that cannot be written or that holds another
 * analysis's results under this label. */
bool run_prepare_outdir(const Job *job, ChorusError *error);
