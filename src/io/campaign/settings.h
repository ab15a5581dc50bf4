/* The settings that the rows of a campaign share, with the priors and the noise curves. Seeds that
 * they leave unset are those of an earlier plan in the same outdir. */
#pragma once

#include "io/run/analysis_load.h"
#include "io/table/table.h"

Job *campaign_load(const char *path, Options overrides, const Table *points, ChorusError *error);

/* In Gaussian noise, whatever the configuration says. */
Job *pp_load(const char *path, Options overrides, ChorusError *error);

/* Binaries from the prior, each with a model from the prior on models. A longer table begins with a
 * shorter one. */
Table *pp_draw(const Job *job, int count);
