/* What people want to know about a posterior at a glance. */
#pragma once

#include "analysis/outcome.h"

/* The median and the 90% credible interval. */
typedef struct {
    double lower, median, upper;
} Interval;

Interval interval_of(const double *values, int count);

const char *weighting_name(Weighting weighting);

/* The posterior of one of the run's models alone. */
const Posterior *outcome_of_model(const Outcome *outcome, int model);
