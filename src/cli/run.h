/* A run as the commands make it. */
#pragma once

#include <stdio.h>

#include "analysis/outcome.h"
#include "io/run/analysis_load.h"

/* Samples with progress on standard error, writes the results, and prints the summary to `stream`.
 * Call run_prepare_outdir() before, and outcome_free() after, even a failure. */
bool run_job(const Job *job, FILE *stream, Outcome *outcome, ChorusError *error);
