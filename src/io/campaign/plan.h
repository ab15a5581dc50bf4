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

/* Writes the plan, and returns the folders of the rows that have no results yet. It refuses to
 * replace the results of another task, unless `overwrite-outdir` is set, and a table of which no
 * row loads. */
GPtrArray *campaign_plan(const Job *job, const Table *points, Purpose purpose, ChorusError *error);

/* A planned row's data, with the binary of that file in its folder. */
Job *row_load_signal(const char *folder, const char *file, ChorusError *error);
