/* Waveforms and plain likelihoods of a job's models, for whole tables of points. It keeps its
 * workspaces from one table to the next, and serves one caller at a time. */
#pragma once

#include "io/run/analysis_load.h"
#include "io/table/table.h"

typedef struct Evaluator Evaluator;

/* It borrows the job. */
Evaluator *evaluator_create(const Job *job, ChorusError *error);
void evaluator_free(Evaluator *evaluator);

const Cosmology *evaluator_cosmology(const Evaluator *evaluator);

/* Of a waveform, from 0 Hz to half the sampling frequency. */
int evaluator_bin_count(const Evaluator *evaluator);

/* How many threads share that many rows. */
int evaluator_threads(const Evaluator *evaluator, int row_count);

/* The table's binaries, checked for that model, whose workspaces it makes. Free with g_free(). */
Parameters *evaluator_read(Evaluator *evaluator, int model, Table *table, Part last_needed,
                           ChorusError *error);

/* A workspace for each of the threads of the tables that were read. */
Model *const *evaluator_models(const Evaluator *evaluator, int model);

/* Refuses a row that has no distance, which PART_VIEW allows and a waveform does not. */
bool check_distances(const Table *table, const Parameters *points, ChorusError *error);

/* These take what evaluator_read() gave, and fail only when they are told to stop. */

/* ln of the ratio to noise, or -inf where the model fails. */
bool evaluator_log_likelihoods(Evaluator *evaluator, int model, const Parameters *points, int count,
                               ChorusProgress progress, double *values, ChorusError *error);

/* Both polarisations of each row in turn, or NaN where the model fails. */
bool evaluator_waveforms(Evaluator *evaluator, int model, const Parameters *points, int count,
                         ChorusProgress progress, double complex *strain, ChorusError *error);
