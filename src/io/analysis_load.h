/* From a bilby_pipe configuration to an analysis. */
#pragma once

#include <glib.h>

#include "analysis/analysis.h"
#include "io/options.h"

typedef struct Config Config;

/* Which files to open. The settings are always checked, and the models always described. */
typedef enum {
    LOAD_SETTINGS = 0,
    LOAD_PRIORS = 1, /* on the binary and on models */
    LOAD_NOISE = 2,  /* the network, with zero strain */
    LOAD_DATA = 6,   /* the network, with its strain and any injection */
    LOAD_EVERYTHING = 7,
} LoadParts;

/* An analysis, and the settings that only output needs. */
typedef struct {
    Analysis analysis;
    const char *label, *outdir;
    const char *result_format; /* "hdf5" or "json" */
    bool overwrite_outdir;
    double sampling_frequency_hz;
    ModelSettings injection_model; /* if the analysis has an injection */
    char *settings;                /* as understood: a configuration for the same analysis */
    GString *notes;                /* lines that the user should see; often none */
    Config *config;                /* owns the strings */
} Job;

/* `overrides` take the place of the file's keys. */
Job *analysis_load(const char *path, Options overrides, LoadParts parts, ChorusError *error);

void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
