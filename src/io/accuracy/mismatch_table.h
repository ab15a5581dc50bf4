/* A model's mismatch with a reference at each row of a table. */
#pragma once

#include "io/accuracy/journal.h"
#include "io/table/table.h"
#include "io/text/options.h"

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

/* Reads the options of `chorus mismatch` and the files that they name. Clear it even after a
 * failure. */
bool mismatch_table_prepare(Table *points, Options options, ChorusProgress progress,
                            MismatchTable *task, ChorusError *error);
bool mismatch_table_compute(MismatchTable *task, ChorusError *error);

void mismatch_table_clear(MismatchTable *task);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MismatchTable, mismatch_table_clear)
