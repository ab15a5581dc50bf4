/* What a run tells people when it ends. */
#pragma once

#include "analysis/outcome.h"
#include "io/run/analysis_load.h"

/* Free with g_free(). */
char *run_summary(const Job *job, const Outcome *outcome);
