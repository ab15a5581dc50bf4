/* Planning a campaign: a folder for each row, with a whole configuration in it. */
#pragma once

#include "io/run/analysis_load.h"
#include "io/table/table.h"

typedef struct {
    bool is_pp_test;
    const char *cutoffs;     /* for a consistency test of each row, or NULL */
    double snr;              /* the network SNR that sets each distance, or zero */
    double likelihood_scale; /* 1, but to spoil a P-P test on purpose */
} Purpose;

/* The settings that the rows share, with the priors and the noise curves. Seeds that it leaves
 * unset are those of an earlier plan in the same outdir. `points` may be NULL. */
Job *campaign_load(const char *path, Options overrides, const Table *points, ChorusError *error);

/* Binaries from the prior, each with a model from the prior on models. A longer table begins with a
 * shorter one. */
Table *campaign_draw(const Job *job, int count);

/* Writes the plan, and returns the folders of the rows that have no results yet. It refuses to
 * replace the results of another task, unless `overwrite-outdir` is set. */
GPtrArray *campaign_plan(const Job *job, const Table *points, Purpose purpose, ChorusError *error);
