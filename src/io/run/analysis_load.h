/* From a bilby_pipe configuration to an analysis. */
#pragma once

#include "io/run/job.h"
#include "io/text/options.h"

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

/* `overrides` take the place of the file's keys. */
Job *analysis_load(const char *path, Options overrides, LoadParts parts, ChorusError *error);
