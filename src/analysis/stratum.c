#include "analysis/stratum.h"

#include <glib.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <omp.h>
#include <string.h>

#include "likelihood/plain_calibration.h"
#include "likelihood/recalibration.h"
#include "sampler/weights.h"

/* The extrinsic integral's noise costs this share of the effective samples, unless that would take
 * longer than it saves. */
static const double WANTED_VARIANCE = 0.08;
/* Milliseconds beyond the waveform, with an allowance for what noise costs the surrogate. */
static const double OTHER_COST_OF_A_DRAW = 0.6;
enum { FIRST_EFFORT = 64, CHECKED_SAMPLES = 64 };
/* A rough estimate of that integral may fall this far short, in its logarithm. */
static const double ROUGH_SHORTFALL = 5;
/* The fast path's largest root mean square error in ln L, without its worst few samples and with
 * them. Some models jump at isolated binaries, which no refinement mends. Even the second leaves
 * 98% of the effective samples in a reweighting to the plain likelihood. */
static const double USUAL_ERROR_TOLERANCE = 0.05;
static const double WHOLE_ERROR_TOLERANCE = 0.15;
enum { WORST_FEW = 3 };
static const double REFINEMENT = 2;
static const double MOST_FINENESS = 5;

/* A guided model starts where beta times the guide's ln B is at most this. A mismatch of 1% between
 * the models then moves the tempered ln L by about 2. */
static const double GUIDED_START_LOG_EVIDENCE = 100;
static const double COLDEST_GUIDED_START = 0.25;

enum { FOR_SAMPLER, FOR_CHECKS };

/* One thread's. */
typedef struct {
    Model *model;
    Harmonics harmonics;
    Extrinsic *extrinsic;
    PlainLikelihood *plain;
    /* NULL when the calibration is exact. */
    Recalibration *recalibration;
    PlainCalibration *plain_calibration;
    long waveforms;
} Workspace;

struct Stratum {
    const Problem *problem;
    int model;
    Workspace *workspaces;
    Grade grade;
    double fast_path_error;
    bool fast_path_differs;
    int effort;

    Sampler *sampler;
    Random checks;
};

Stratum *stratum_create(const Problem *problem, int model, ChorusError *error) {
    const Analysis *analysis = problem->analysis;
    Stratum *stratum = g_new(Stratum, 1);
    *stratum = (Stratum){.problem = problem,
                         .model = model,
                         .workspaces = g_new0(Workspace, analysis->threads),
                         .fast_path_error = NAN,
                         .effort = FIRST_EFFORT};
    for (int thread = 0; thread < analysis->threads; thread++) {
        stratum->workspaces[thread].model = model_create(&analysis->models[model], error);
        if (!stratum->workspaces[thread].model) {
            stratum_free(stratum);
            return NULL;
        }
    }
    return stratum;
}

void stratum_free(Stratum *stratum) {
    if (!stratum) {
        return;
    }
    for (int thread = 0; thread < stratum->problem->analysis->threads; thread++) {
        Workspace *workspace = &stratum->workspaces[thread];
        model_free(workspace->model);
        harmonics_free(&workspace->harmonics);
        extrinsic_free(workspace->extrinsic);
        g_clear_pointer(&workspace->plain, plain_likelihood_free);
        recalibration_free(workspace->recalibration);
        plain_calibration_free(workspace->plain_calibration);
    }
    g_free(stratum->workspaces);

    sampler_free(stratum->sampler);
    g_free(stratum);
}

const ModelKind *stratum_kind(const Stratum *stratum) {
    return stratum->workspaces[0].model->kind;
}

/* The number of values is even, which keeps each finding aligned. */
static size_t finding_size(const Stratum *stratum) {
    return sizeof(Finding) +
           network_curve_values(&stratum->problem->analysis->network) * sizeof(float);
}

static bool start_integral(Workspace *workspace, const Compression *compression,
                           const Parameters *binary, Random *random) {
    Harmonics *harmonics = &workspace->harmonics;
    /* Packed closely, so that they stay in the cache. */
    harmonics->capacity = padded_to_lanes(compression->nodes.count);
    if (!model_harmonics(workspace->model, binary, compression->nodes, harmonics)) {
        return false;
    }
    harmonics_clear_padding(harmonics, compression->nodes.count);
    const Signal signal = workspace->recalibration ? recalibration_start(workspace->recalibration,
                                                                         compression, harmonics)
                                                   : signal_seen_alike(harmonics);
    return extrinsic_start(workspace->extrinsic, compression, signal, binary, random);
}

static void weigh_models(const Analysis *analysis, const Parameters *parameters, Finding *finding) {
    Binary binary;
    View view;
    binary_from_parameters(parameters, analysis->reference_frequency_hz, &binary, &view);
    double weights[MAX_MODELS];
    finding->inside_fits = model_prior_weights(analysis->model_prior, &binary, view.iota, weights);
    for (int model = 0; model < analysis->model_count; model++) {
        finding->model_prior[model] = (float)weights[model];
    }
}

static double log_likelihood(void *context, const Request *request) {
    const Stratum *stratum = context;
    Workspace *workspace = &stratum->workspaces[request->thread];
    Finding *finding = request->payload;
    memset(finding, 0, finding_size(stratum));
    finding->variance_at_unit_effort = NAN;
    workspace->waveforms++;
    Random random = request->random;
    const Parameters binary = coordinates_binary(&stratum->problem->coordinates, request->position);
    const Compression *compression =
        ladder_rung(stratum->problem->ladder, stratum->grade, binary.mass_1, binary.mass_2);
    if (!start_integral(workspace, compression, &binary, &random)) {
        return NAN;
    }
    /* The first estimate only sets the effort. To keep it would bias the second. */
    const int rough_effort = MAX(LEAST_EFFORT, stratum->effort / 8);
    const double rough =
        extrinsic_integrate(workspace->extrinsic, rough_effort, &random).log_likelihood;
    Recalibrated drawn = {0};
    if (workspace->recalibration) {
        drawn = recalibration_draw(workspace->recalibration,
                                   isfinite(rough) ? workspace->extrinsic : NULL, &random,
                                   finding->curves);
        if (!extrinsic_start(workspace->extrinsic, compression, drawn.signal, &binary, &random)) {
            return NAN;
        }
    }
    const bool matters = rough + drawn.expected_gain > request->negligible - ROUGH_SHORTFALL;
    const Marginal marginal = extrinsic_integrate(
        workspace->extrinsic, matters ? stratum->effort : rough_effort, &random);
    if (isfinite(marginal.log_likelihood)) {
        extrinsic_pick(workspace->extrinsic, &random, PICKS, finding->picks);
        weigh_models(stratum->problem->analysis, &binary, finding);
        finding->variance_at_unit_effort = matters ? (float)marginal.variance_at_unit_effort : NAN;
    }
    return marginal.log_likelihood + drawn.log_weight;
}

/* Models differ in ln L by a share of the squared SNR, and so of ln of the Bayes factor. */
static Guide as_guide(const Stratum *stratum) {
    const double log_evidence = fmax(1, sampler_diagnosis(stratum->sampler)->log_evidence);
    return (Guide){stratum->sampler,
                   fmin(COLDEST_GUIDED_START, GUIDED_START_LOG_EVIDENCE / log_evidence)};
}

void stratum_start(Stratum *stratum, const Stratum *guide, Random random) {
    const Problem *problem = stratum->problem;
    const Network *network = &problem->analysis->network;
    for (int thread = 0; thread < problem->analysis->threads; thread++) {
        Workspace *workspace = &stratum->workspaces[thread];
        workspace->harmonics = harmonics_create(network->end_bin - network->first_bin);
        workspace->extrinsic = extrinsic_create(network, &problem->extrinsic);
        workspace->plain = plain_likelihood_create(network);
        if (network_curve_values(network) > 0) {
            workspace->recalibration = recalibration_create(network);
            workspace->plain_calibration = plain_calibration_create(network);
        }
    }
    stratum->grade = (Grade){problem->analysis->models[stratum->model].start_frequency_hz, 1};
    stratum->effort = guide ? guide->effort : FIRST_EFFORT;
    const Target target = {.space = coordinates_space(&problem->coordinates),
                           .context = stratum,
                           .payload_size = finding_size(stratum),
                           .store = problem->store,
                           .log_likelihood = log_likelihood};
    stratum->sampler =
        sampler_create(&target, guide ? as_guide(guide) : (Guide){0}, problem->analysis->threads,
                       random_branch(random, FOR_SAMPLER));
    stratum->checks = random_branch(random, FOR_CHECKS);
}

/* From the noise at the last round's draws, where the posterior is as far as yet known. */
static void tune_effort(Stratum *stratum, int first_fresh) {
    const Draws *draws = stratum_draws(stratum);
    g_autofree double *weights = g_new(double, draws->count);
    draws_weights(draws, 1, weights);
    weights_flatten(draws->count, weights, 100);
    double sum = 0;
    double total = 0;
    for (int i = first_fresh; i < draws->count; i++) {
        const double variance = stratum_finding(stratum, i)->variance_at_unit_effort;
        sum += isnan(variance) ? 0 : weights[i] * variance;
        total += isnan(variance) ? 0 : weights[i];
    }
    if (total > 0) {
        /* The time for an effective sample is (fixed + effort x batch) (1 + variance / effort). */
        const double variance = sum / total;
        const double fixed_cost = stratum_kind(stratum)->cost + OTHER_COST_OF_A_DRAW;
        const double quickest = sqrt(fmax(0, variance) * fixed_cost /
                                     extrinsic_batch_cost(stratum->workspaces[0].extrinsic));
        stratum->effort =
            (int)CLAMP(fmin(variance / WANTED_VARIANCE, quickest), 2 * LEAST_EFFORT, MOST_EFFORT);
    }
}

void stratum_round(Stratum *stratum, double more_effective) {
    const int first_fresh = stratum_draws(stratum)->count;
    sampler_round(stratum->sampler, more_effective);
    tune_effort(stratum, first_fresh);
}

static double error_at(Workspace *workspace, const Sample *sample, int detector_count) {
    Overlaps plain;
    if (!plain_overlaps(workspace->plain, workspace->model, &sample->parameters, &plain)) {
        return INFINITY;
    }
    const double gain = workspace->plain_calibration
                            ? plain_calibration_gain(workspace->plain_calibration, workspace->plain,
                                                     &sample->parameters, sample->curves)
                            : 0;
    return overlaps_log_likelihood(&sample->overlaps, detector_count) -
           overlaps_log_likelihood(&plain, detector_count) - gain;
}

static void measure_fast_path(Stratum *stratum) {
    const Analysis *analysis = stratum->problem->analysis;
    const Draws *draws = stratum_draws(stratum);

    int chosen[CHECKED_SAMPLES];
    weights_resample(draws->count, stratum_weights(stratum), &stratum->checks, CHECKED_SAMPLES,
                     chosen);
    double errors[CHECKED_SAMPLES];
#pragma omp parallel for num_threads(analysis->threads) schedule(dynamic)
    for (int n = 0; n < CHECKED_SAMPLES; n++) {
        Workspace *workspace = &stratum->workspaces[omp_get_thread_num()];
        Random random = random_branch(stratum->checks, n);
        const Sample sample = stratum_sample(stratum, chosen[n], n, &random);
        workspace->waveforms++;
        errors[n] = error_at(workspace, &sample, analysis->network.count);
    }

    for (int n = 0; n < CHECKED_SAMPLES; n++) {
        errors[n] *= errors[n];
    }
    gsl_sort(errors, 1, CHECKED_SAMPLES);
    stratum->fast_path_error = sqrt(gsl_stats_mean(errors, 1, CHECKED_SAMPLES));
    stratum->fast_path_differs =
        !(stratum->fast_path_error <= WHOLE_ERROR_TOLERANCE &&
          sqrt(gsl_stats_mean(errors, 1, CHECKED_SAMPLES - WORST_FEW)) <= USUAL_ERROR_TOLERANCE);
}

void stratum_check(Stratum *stratum) {
    measure_fast_path(stratum);
    while (stratum->fast_path_differs && stratum->grade.fineness * REFINEMENT < MOST_FINENESS) {
        stratum->grade.fineness *= REFINEMENT;
        sampler_refresh(stratum->sampler);
        measure_fast_path(stratum);
    }
}

const Draws *stratum_draws(const Stratum *stratum) {
    return sampler_draws(stratum->sampler);
}

const Finding *stratum_finding(const Stratum *stratum, int index) {
    return (const Finding *)(stratum_draws(stratum)->payloads + index * finding_size(stratum));
}

const double *stratum_weights(const Stratum *stratum) {
    return sampler_weights(stratum->sampler);
}

ModelDiagnostics stratum_diagnostics(const Stratum *stratum) {
    const Draws *draws = stratum_draws(stratum);
    ModelDiagnostics diagnostics = {.pareto_k = sampler_diagnosis(stratum->sampler)->pareto_shape,
                                    .fast_path_error = stratum->fast_path_error};
    for (int thread = 0; thread < stratum->problem->analysis->threads; thread++) {
        diagnostics.waveforms += stratum->workspaces[thread].waveforms;
    }
    for (int i = 0; i < draws->count; i++) {
        diagnostics.failures += isnan(draws->log_likelihood[i]) != 0;
    }
    return diagnostics;
}

Diagnosis stratum_diagnosis(const Stratum *stratum) {
    Diagnosis diagnosis = *sampler_diagnosis(stratum->sampler);
    if (!diagnosis.doubt && stratum->fast_path_differs) {
        diagnosis.doubt = "the fast likelihood does not match the plain one";
    }
    return diagnosis;
}

Sample stratum_sample(const Stratum *stratum, int index, int repeat, Random *random) {
    const Draws *draws = stratum_draws(stratum);
    const Finding *finding = stratum_finding(stratum, index);
    Sample sample = {
        .parameters = coordinates_binary(&stratum->problem->coordinates, &draws->positions[index]),
        .model = stratum->model,
        .curves = finding->curves};
    pick_apply(&finding->picks[repeat % PICKS], &stratum->problem->extrinsic, random,
               &sample.parameters, &sample.overlaps);
    return sample;
}
