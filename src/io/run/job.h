/* What analysis_load() makes of a configuration, and all else in this folder reads. */
#pragma once

#include <glib.h>

#include "analysis/analysis.h"

typedef struct Config Config;

/* An analysis, and the settings that only output needs. */
typedef struct {
    Analysis analysis;
    const char *label, *outdir;
    const char *result_format; /* "hdf5" or "json" */
    bool overwrite_outdir;
    uint64_t generation_seed; /* of simulated noise, or zero */
    double trigger_time;      /* GPS */
    double sampling_frequency_hz;
    ModelSettings injection_model;                /* if the analysis has an injection */
    Simulation *simulation, *injected_simulation; /* what those models borrow, or NULL */
    char *settings;       /* as understood: a configuration for the same analysis */
    char *input_checksum; /* of what was read from the files that those name */
    GString *notes;       /* lines that the user should see; often none */
    Config *config;       /* owns the strings */
} Job;

void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Of the settings that decide what the samples are drawn from, and how many. Free with g_free(). */
char *run_analysis_checksum(const Job *job);
