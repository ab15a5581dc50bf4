/* One analysis, from data to posteriors. */
#pragma once

#include "analysis/outcome.h"
#include "base/store.h"

/* Receives a line for people after each round, unless it is NULL. Returning false stops the run. */
typedef ChorusProgress Progress;

/* True when there are posteriors to write, converged or not. They do not depend on what the store
 * already holds. */
bool analysis_run(const Analysis *analysis, Progress progress, Store store, Outcome *outcome,
                  ChorusError *error);
