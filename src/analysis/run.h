/* One analysis, from data to posteriors. */
#pragma once

#include "analysis/outcome.h"

/* Receives a line for people after each round. */
typedef struct {
    void (*report)(const char *line, void *context);
    void *context;
} Progress;

/* True when there are posteriors to write, converged or not. */
bool analysis_run(const Analysis *analysis, Progress progress, Outcome *outcome,
                  ChorusError *error);
