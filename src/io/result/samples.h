/* What the commands and calls that take SAMPLES share. */
#pragma once

#include "io/result/result.h"
#include "io/text/options.h"

/* The parameters that `--parameters` lists, or else `otherwise`. Quantities get bilby's spelling.
 */
GStrv parameter_names(Options options, const char *otherwise);

/* Zero for a parameter that is no angle. */
double parameter_period(const char *name);

/* That of `--prior-file`, or else the result's own. Free with prior_free(). */
Prior *prior_of_samples(Options options, const Result *result, ChorusError *error);

/* The score and width of each named parameter. Without a prior the widths are NaN. */
bool score_samples(Result *samples, Result *truth, int truth_row, const Prior *prior, int count,
                   const char *const *names, double *scores, double *widths, ChorusError *error);
