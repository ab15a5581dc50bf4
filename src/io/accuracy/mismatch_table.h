/* A model's mismatch with a reference at each row of a table. */
#pragma once

#include "io/accuracy/journal.h"
#include "io/table/table.h"
#include "io/text/options.h"

#define MISMATCH_OPTIONS                                                                           \
    {"model", "NAME", "The model to judge"},                                                       \
        {"reference", "NAME|FILE", "A model, a surrogate, or the file of a simulation"},           \
        {"psd", "FILE", "The noise's power; " DEFAULT_MISMATCH_NOISE " by default"},               \
        {"asd", "FILE", "Or its amplitude"},                                                       \
        {"detector", "NAME", "Whose curve to take, from a file with several"},                     \
        {"aligned", NULL, "Optimise over time and phase alone, at each point's own inclination"},  \
        {"minimum-frequency", "HZ", "20 by default"},                                              \
        {"maximum-frequency", "HZ", "2048 by default"},                                            \
        {"reference-frequency", "HZ", "Where the spins are given; 20 by default"},                 \
        {"start-frequency", "HZ",                                                                  \
         "Where the (2,2) mode starts; by default the minimum frequency"},                         \
        {"resume", "FILE",                                                                         \
         "Keep finished rows in this file, and compute only those that it lacks"},                 \
        {"threads", "N", "By default one for each core"}

typedef struct {
    MismatchSettings settings;
    NoiseCurve noise;
    Simulation *simulation;    /* or NULL */
    char *simulation_checksum; /* of its content */
    const char *noise_name, *reference_name;
    bool aligned;
    int threads;
    ChorusProgress progress;
    Table *table;     /* borrowed */
    Journal *journal; /* or NULL */
    struct MismatchRow *rows;
    double *means, *deviations; /* NaN where a model failed */
    int settled, failed;
    double last_report_s;
} MismatchTable;

/* Reads those options and the files that they name. Clear it even after a
 * failure. */
bool mismatch_table_prepare(Table *points, Options options, ChorusProgress progress,
                            MismatchTable *task, ChorusError *error);
bool mismatch_table_compute(MismatchTable *task, ChorusError *error);

void mismatch_table_clear(MismatchTable *task);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MismatchTable, mismatch_table_clear)
