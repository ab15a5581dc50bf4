/* How well a posterior recovers the truth: arXiv:2506.19990, equations 14 to 17. */
#pragma once

#include "binary/prior.h"

/* The standard deviation over the root of the mean squared distance from the truth. NaN for values
 * that are all the truth. `period` is zero for what is no angle. */
double recovery_score(const double *values, int count, double truth, double period);

/* The 90% interval as a share of the prior's range. */
double recovery_width(const double *values, int count, double prior_range, double period);

/* For each quantity, the length of the interval that a prior allows. NaN if that is zero or
 * infinite, and for QUANTITY_COUNT. */
void prior_ranges(const Prior *prior, double reference_frequency_hz, int count,
                  const Quantity *quantities, double *ranges);
