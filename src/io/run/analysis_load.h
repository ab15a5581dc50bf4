/* From a bilby_pipe configuration to an analysis. */
#pragma once

#include <glib.h>

#include "analysis/analysis.h"
#include "io/text/options.h"

typedef struct Config Config;

/* How much of an analysis to load. Each part's bits include those of the parts that it needs. */
typedef enum {
    LOAD_MODELS = 0,    /* their settings, the detectors' geometry and the segment's duration */
    CHECK_SETTINGS = 1, /* all that can be checked without opening another file */
    LOAD_PRIORS = 3,    /* on the binary and on models */
    LOAD_NOISE = 4,     /* the network, with zero strain */
    LOAD_ALL_BUT_STRAIN = 7,
    LOAD_DATA = 12, /* the network, with its strain and any injection */
    LOAD_EVERYTHING = 15,
} LoadParts;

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
    char *settings; /* as understood: a configuration for the same analysis */
    GString *notes; /* lines that the user should see; often none */
    Config *config; /* owns the strings */
} Job;

/* `overrides` take the place of the file's keys. */
Job *analysis_load(const char *path, Options overrides, LoadParts parts, ChorusError *error);

void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
