/* What a campaign keeps of one run, so that the collection need not open its results. */
#pragma once

#include <jansson.h>

#include "analysis/outcome.h"
#include "io/run/analysis_load.h"

/* The optimal SNR of the injection in the network. */
double injected_snr(const Job *job);

/* Adds the "injected" parameters, and begins the "summary". */
void add_injection_findings(json_t *findings, const Job *job);

/* Completes that, and adds "scores" by method and parameter, "ranks" by parameter and, for several
 * models, their "probabilities". */
void add_run_findings(json_t *findings, const Job *job, const Outcome *outcome);
