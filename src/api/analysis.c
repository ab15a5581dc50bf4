/* HDF5 and FFTW's planner serve one thread at a time, so files are handled under one lock. */
#include <math.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "base/progress.h"
#include "io/prior/json.h"
#include "io/run/evaluator.h"
#include "io/run/run_result.h"
#include "io/run/run_summary.h"

struct ChorusAnalysis {
    Job *job;
    ChorusPurpose purpose;
    Evaluator *evaluator;
    GMutex turn; /* to use the workspaces */
    ChorusDescription description;
    const char *model_names[MAX_MODELS];
    GStrv result_paths;
    char *priors;
};

const char *chorus_version(void) {
    return CHORUS_VERSION;
}

static void describe(ChorusAnalysis *self) {
    const Job *job = self->job;
    const Analysis *analysis = &job->analysis;
    for (int model = 0; model < analysis->model_count; model++) {
        self->model_names[model] = analysis->models[model].name;
    }
    self->result_paths = run_result_paths(job);
    if (analysis->prior) {
        json_t *priors = prior_as_json(analysis->prior);
        self->priors = json_dumps(priors, 0);
        json_decref(priors);
    }
    const bool has_data = self->purpose >= CHORUS_FOR_LIKELIHOODS;
    self->description = (ChorusDescription){
        .model_count = analysis->model_count,
        .model_names = self->model_names,
        .duration_s = analysis->network.duration_s,
        .frequency_count = evaluator_bin_count(self->evaluator),
        .noise_log_likelihood = has_data ? noise_log_likelihood(&analysis->network) : NAN,
        .settings = job->settings,
        .notes = job->notes->str,
        .priors = self->priors,
        .result_count = (int)g_strv_length(self->result_paths),
        .result_paths = (const char *const *)self->result_paths,
    };
}

ChorusAnalysis *chorus_analysis_load(const char *path, ChorusOptions keys, ChorusPurpose purpose,
                                     ChorusError *error) {
    const LoadParts at_least = purpose == CHORUS_FOR_WAVEFORMS ? LOAD_MODELS : LOAD_DATA;
    const LoadParts parts = purpose == CHORUS_FOR_RUNS ? LOAD_EVERYTHING : at_least;
    g_autoptr(Job) job = NULL;
#pragma omp critical(chorus_files)
    job = analysis_load(path, keys, parts, error);
    Evaluator *evaluator = job ? evaluator_create(job, error) : NULL;
    if (!evaluator) {
        return NULL;
    }
    ChorusAnalysis *self = g_new(ChorusAnalysis, 1);
    *self =
        (ChorusAnalysis){.job = g_steal_pointer(&job), .purpose = purpose, .evaluator = evaluator};
    g_mutex_init(&self->turn);
    describe(self);
    return self;
}

void chorus_analysis_free(ChorusAnalysis *analysis) {
    if (!analysis) {
        return;
    }
    g_strfreev(analysis->result_paths);
    free(analysis->priors);
    g_mutex_clear(&analysis->turn);
    evaluator_free(analysis->evaluator);
    job_free(analysis->job);
    g_free(analysis);
}

const ChorusDescription *chorus_analysis_describe(const ChorusAnalysis *analysis) {
    return &analysis->description;
}

static bool check_purpose(const ChorusAnalysis *self, ChorusPurpose needed, ChorusError *error) {
    return self->purpose >= needed || bad_input(error, "the analysis was loaded without its %s",
                                                needed == CHORUS_FOR_RUNS ? "priors" : "data");
}

bool chorus_run(ChorusAnalysis *analysis, ChorusProgress progress, ChorusError *error) {
    const Job *job = analysis->job;
    G_MUTEX_AUTO_LOCK(&analysis->turn, locker);
    bool ok = check_purpose(analysis, CHORUS_FOR_RUNS, error);
#pragma omp critical(chorus_files)
    ok = ok && run_prepare_outdir(job, error);
    Outcome outcome = {0};
    ok = ok && run_to_files(job, progress, &outcome, error);
    if (ok) {
        g_autofree char *summary = g_strchomp(run_summary(job, &outcome));
        progress_report(progress, summary, error); /* nothing is left to stop */
        ok = check_converged(job, &outcome, error);
    }
    outcome_free(&outcome);
    return ok;
}

static Table *table_for_model(const ChorusAnalysis *self, int model, const ChorusPoints *points,
                              ChorusError *error) {
    if (model < 0 || model >= self->description.model_count) {
        bad_input(error, "there is no model %d: they count from 0 to %d", model,
                  self->description.model_count - 1);
        return NULL;
    }
    return table_from_points(points, "the points", error);
}

bool chorus_waveforms(ChorusAnalysis *analysis, int model, const ChorusPoints *points,
                      ChorusProgress progress, double *strain, ChorusError *error) {
    g_autoptr(Table) table = table_for_model(analysis, model, points, error);
    G_MUTEX_AUTO_LOCK(&analysis->turn, locker);
    g_autofree Parameters *rows =
        table ? evaluator_read(analysis->evaluator, model, table, PART_VIEW, error) : NULL;
    return rows && check_distances(table, rows, error) &&
           evaluator_waveforms(analysis->evaluator, model, rows, points->row_count, progress,
                               (double complex *)strain, error);
}

bool chorus_log_likelihoods(ChorusAnalysis *analysis, int model, const ChorusPoints *points,
                            ChorusProgress progress, double *values, ChorusError *error) {
    if (!check_purpose(analysis, CHORUS_FOR_LIKELIHOODS, error)) {
        return false;
    }
    g_autoptr(Table) table = table_for_model(analysis, model, points, error);
    G_MUTEX_AUTO_LOCK(&analysis->turn, locker);
    g_autofree Parameters *rows =
        table ? evaluator_read(analysis->evaluator, model, table, PART_PLACE, error) : NULL;
    return rows && evaluator_log_likelihoods(analysis->evaluator, model, rows, points->row_count,
                                             progress, values, error);
}

bool chorus_model_probabilities(ChorusAnalysis *analysis, const ChorusPoints *points,
                                double *probabilities, ChorusError *error) {
    if (!check_purpose(analysis, CHORUS_FOR_RUNS, error)) {
        return false;
    }
    const Analysis *loaded = &analysis->job->analysis;
    g_autoptr(Table) table = table_from_points(points, "the points", error);
    G_MUTEX_AUTO_LOCK(&analysis->turn, locker);
    g_autofree Parameters *rows =
        table ? table_parameters(table, PART_INCLINATION, loaded->reference_frequency_hz,
                                 evaluator_cosmology(analysis->evaluator), error)
              : NULL;
    for (int row = 0; rows && row < points->row_count; row++) {
        Binary binary;
        View view;
        binary_from_parameters(&rows[row], loaded->reference_frequency_hz, &binary, &view);
        double weights[MAX_MODELS];
        model_prior_weights(loaded->model_prior, &binary, view.iota, weights);
        for (int model = 0; model < loaded->model_count; model++) {
            probabilities[(size_t)model * points->row_count + row] = weights[model];
        }
    }
    return rows != NULL;
}
