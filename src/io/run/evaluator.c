#include "io/run/evaluator.h"

#include <math.h>
#include <omp.h>
#include <string.h>

#include "base/progress.h"
#include "io/config/config.h"
#include "io/config/models.h"
#include "likelihood/plain_calibration.h"
#include "model/polarisations.h"

enum { ROWS_BETWEEN_POLLS = 64 };

/* What one thread keeps. Each part is made when it is first needed. */
typedef struct {
    PlainCalibration *calibration; /* NULL when it is exact */
    PlainLikelihood *likelihood;
    Polarisations signals[MAX_MODELS];
} Worker;

struct Evaluator {
    const Job *job;
    Cosmology *cosmology;
    Model **models[MAX_MODELS]; /* for each thread */
    Worker *workers;
};

Evaluator *evaluator_create(const Job *job, ChorusError *error) {
    Cosmology *cosmology = cosmology_named(config_text(job->config, "cosmology"), error);
    if (!cosmology) {
        return NULL;
    }
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){job, cosmology, .workers = g_new0(Worker, job->analysis.threads)};
    for (int model = 0; model < job->analysis.model_count; model++) {
        evaluator->models[model] = g_new0(Model *, job->analysis.threads);
    }
    return evaluator;
}

void evaluator_free(Evaluator *evaluator) {
    if (!evaluator) {
        return;
    }
    const Analysis *analysis = &evaluator->job->analysis;
    for (int model = 0; model < analysis->model_count; model++) {
        for (int thread = 0; thread < analysis->threads; thread++) {
            model_free(evaluator->models[model][thread]);
            polarisations_free(&evaluator->workers[thread].signals[model]);
        }
        g_free((void *)evaluator->models[model]);
    }
    for (int thread = 0; thread < analysis->threads; thread++) {
        g_clear_pointer(&evaluator->workers[thread].likelihood, plain_likelihood_free);
        plain_calibration_free(evaluator->workers[thread].calibration);
    }
    g_free(evaluator->workers);
    cosmology_free(evaluator->cosmology);
    g_free(evaluator);
}

const Cosmology *evaluator_cosmology(const Evaluator *evaluator) {
    return evaluator->cosmology;
}

int evaluator_bin_count(const Evaluator *evaluator) {
    const Job *job = evaluator->job;
    return end_bin_after(job->sampling_frequency_hz / 2, job->analysis.network.duration_s);
}

int evaluator_threads(const Evaluator *evaluator, int row_count) {
    return CLAMP(row_count, 1, evaluator->job->analysis.threads);
}

Model *const *evaluator_models(const Evaluator *evaluator, int model) {
    return evaluator->models[model];
}

Parameters *evaluator_read(Evaluator *evaluator, int model, Table *table, Part last_needed,
                           ChorusError *error) {
    ModelSettings settings = evaluator->job->analysis.models[model];
    settings.at_own_phase = true;
    g_autofree Parameters *points =
        table_parameters_for(table, last_needed, &settings, evaluator->cosmology, error);
    if (!points) {
        return NULL;
    }
    Model **workspaces = evaluator->models[model];
    for (int thread = 0; thread < evaluator_threads(evaluator, table_row_count(table)); thread++) {
        if (!workspaces[thread]) {
            workspaces[thread] = model_create(&settings, error);
        }
        if (!workspaces[thread]) {
            return NULL;
        }
    }
    const bool aligned = workspaces[0]->kind->aligned_spins_only;
    for (int row = 0; aligned && row < table_row_count(table); row++) {
        if (!check_spins_aligned(settings.name, &points[row], error)) {
            table_error_at(table, row, error);
            return NULL;
        }
    }
    return g_steal_pointer(&points);
}

bool check_distances(const Table *table, const Parameters *points, ChorusError *error) {
    for (int row = 0; row < table_row_count(table); row++) {
        if (isnan(points[row].luminosity_distance)) {
            bad_input(error, "a waveform needs luminosity_distance");
            return table_error_at(table, row, error);
        }
    }
    return true;
}

typedef struct {
    Evaluator *evaluator;
    int model;
    const Parameters *points;
    void *output;
} Batch;

/* Only the calling thread polls: that is where Python hears Ctrl-C. */
static bool for_each_row(const Batch *batch, int count,
                         void (*work)(const Batch *batch, int thread, int row),
                         ChorusProgress progress, ChorusError *error) {
    _Atomic bool going = true;
#pragma omp parallel num_threads(evaluator_threads(batch->evaluator, count))
    {
        const int thread = omp_get_thread_num();
        int done = 0;
#pragma omp for schedule(dynamic)
        for (int row = 0; row < count; row++) {
            if (!going) {
                continue;
            }
            work(batch, thread, row);
            if (thread == 0 && ++done % ROWS_BETWEEN_POLLS == 0) {
                going = progress_report(progress, NULL, error);
            }
        }
    }
    return going;
}

static void likelihood_at(const Batch *batch, int thread, int row) {
    const Network *network = &batch->evaluator->job->analysis.network;
    Worker *worker = &batch->evaluator->workers[thread];
    if (!worker->likelihood) {
        worker->likelihood = plain_likelihood_create(network);
        worker->calibration =
            network_curve_values(network) > 0 ? plain_calibration_create(network) : NULL;
    }
    Model *model = batch->evaluator->models[batch->model][thread];
    Overlaps overlaps;
    const bool done = plain_overlaps(worker->likelihood, model, &batch->points[row], &overlaps);
    double *values = batch->output;
    values[row] = done ? overlaps_log_likelihood(&overlaps, network->count) : -INFINITY;
    if (done && worker->calibration) {
        values[row] += plain_calibration_marginal_gain(worker->calibration, worker->likelihood,
                                                       &batch->points[row]);
    }
}

bool evaluator_log_likelihoods(Evaluator *evaluator, int model, const Parameters *points, int count,
                               ChorusProgress progress, double *values, ChorusError *error) {
    return for_each_row(&(Batch){evaluator, model, points, values}, count, likelihood_at, progress,
                        error);
}

static void waveform_at(const Batch *batch, int thread, int row) {
    Model *model = batch->evaluator->models[batch->model][thread];
    Polarisations *signal = &batch->evaluator->workers[thread].signals[batch->model];
    if (signal->bin_count == 0) {
        *signal = polarisations_create(&model->settings, evaluator_bin_count(batch->evaluator));
    }
    const size_t bins = signal->bin_count;
    double complex *strain = (double complex *)batch->output + row * bins * POLARISATIONS;
    if (!model_polarisations(model, &batch->points[row], signal)) {
        for (size_t k = 0; k < bins * POLARISATIONS; k++) {
            strain[k] = NAN * (1 + I);
        }
        return;
    }
    for (int p = 0; p < POLARISATIONS; p++) {
        memcpy(strain + p * bins, signal->strain[p], bins * sizeof *strain);
    }
}

bool evaluator_waveforms(Evaluator *evaluator, int model, const Parameters *points, int count,
                         ChorusProgress progress, double complex *strain, ChorusError *error) {
    return for_each_row(&(Batch){evaluator, model, points, strain}, count, waveform_at, progress,
                        error);
}
