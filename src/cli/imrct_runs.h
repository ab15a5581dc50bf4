/* The runs of a consistency test, one on each side of each cutoff. */
#pragma once

#include "io/consistency/parts.h"
#include "io/run/analysis_load.h"

/* An array of TestRow: for each cutoff, each model and then each method of combining them. */
GArray *run_consistency_tests(const Job *job, Cutoffs cutoffs, bool flat_prior, ChorusError *error);
