/* What tables call a run's posteriors, in the words of arXiv:2506.19990. */
#pragma once

#include "analysis/outcome.h"
#include "io/run/analysis_load.h"

/* Its model's name, or "NR-informed", "evidence-informed" or "equal-weight". */
const char *method_name(const Job *job, const Posterior *posterior);

/* Under a uniform prior on models, the answer only repeats the evidence-informed posterior. */
bool method_is_repeated(const Job *job, const Posterior *posterior);
