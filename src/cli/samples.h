/* What the commands that take SAMPLES share. */
#pragma once

#include "cli/command.h"
#include "io/result.h"

/* The words of a list with commas or spaces. Free them with g_strfreev(). */
GStrv option_words(const char *list);

/* The parameters that `--parameters` lists, or else `otherwise`. Quantities get bilby's spelling.
 */
GStrv parameter_names(Options options, const char *otherwise);

/* Zero for a parameter that is no angle. */
double parameter_period(const char *name);

/* That of `--prior-file`, or else the result's own. Free with prior_free(). */
Prior *prior_of_samples(Options options, const Result *result, ChorusError *error);
