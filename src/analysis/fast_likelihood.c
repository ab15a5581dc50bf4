#include "analysis/fast_likelihood.h"

#include <glib.h>
#include <string.h>

#include "likelihood/recalibration.h"
#include "sampler/weights.h"

/* The extrinsic integral's noise costs this share of the effective samples, unless that would take
 * longer than it saves. */
static const double WANTED_VARIANCE = 0.08;
/* Milliseconds beyond the waveform, with an allowance for what noise costs the surrogate. */
static const double OTHER_COST_OF_A_DRAW = 0.6;
enum { FIRST_EFFORT = 64 };
/* A rough estimate of that integral may fall this far short, in its logarithm. */
static const double ROUGH_SHORTFALL = 5;
static const double REFINEMENT = 2;
static const double MOST_FINENESS = 4;

/* One thread's. */
typedef struct {
    Model *model;
    Harmonics harmonics;
    Extrinsic *extrinsic;
    Recalibration *recalibration; /* NULL when the calibration is exact */
    long waveforms;
} Workspace;

struct FastLikelihood {
    const Problem *problem;
    int model;
    Workspace *workspaces;
    Grade grade;
    int effort;
};

FastLikelihood *fast_likelihood_create(const Problem *problem, int model,
                                       const FastLikelihood *similar, ChorusError *error) {
    const Analysis *analysis = problem->analysis;
    const Network *network = &analysis->network;
    FastLikelihood *likelihood = g_new(FastLikelihood, 1);
    *likelihood = (FastLikelihood){.problem = problem,
                                   .model = model,
                                   .workspaces = g_new0(Workspace, analysis->threads),
                                   .grade = {analysis->models[model].start_frequency_hz, 1},
                                   .effort = similar ? similar->effort : FIRST_EFFORT};
    for (int thread = 0; thread < analysis->threads; thread++) {
        likelihood->workspaces[thread] = (Workspace){
            .model = model_create(&analysis->models[model], error),
            .harmonics = harmonics_create(network->end_bin - network->first_bin),
            .extrinsic = extrinsic_create(network, &problem->extrinsic),
            .recalibration =
                network_curve_values(network) > 0 ? recalibration_create(network) : NULL};
        if (!likelihood->workspaces[thread].model) {
            fast_likelihood_free(likelihood);
            return NULL;
        }
    }
    return likelihood;
}

void fast_likelihood_free(FastLikelihood *likelihood) {
    for (int thread = 0; thread < likelihood->problem->analysis->threads; thread++) {
        Workspace *workspace = &likelihood->workspaces[thread];
        model_free(workspace->model);
        harmonics_free(&workspace->harmonics);
        extrinsic_free(workspace->extrinsic);
        recalibration_free(workspace->recalibration);
    }
    g_free(likelihood->workspaces);
    g_free(likelihood);
}

/* The number of values is even, which keeps each finding aligned. */
static size_t finding_size(const FastLikelihood *likelihood) {
    return sizeof(Finding) +
           network_curve_values(&likelihood->problem->analysis->network) * sizeof(float);
}

static bool start_integral(Workspace *workspace, const Compression *compression,
                           const Parameters *binary, double negligible, Random *random) {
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
    return extrinsic_start(workspace->extrinsic, compression, signal, binary, negligible, random);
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
    const FastLikelihood *likelihood = context;
    Workspace *workspace = &likelihood->workspaces[request->thread];
    Finding *finding = request->payload;
    memset(finding, 0, finding_size(likelihood));
    finding->variance_at_unit_effort = NAN;
    workspace->waveforms++;
    Random random = request->random;
    const Parameters binary = focus_binary(&likelihood->problem->focus, request->position);
    const Compression *compression =
        ladder_rung(likelihood->problem->ladder, likelihood->grade, binary.mass_1, binary.mass_2);
    const double negligible = request->negligible;
    if (!start_integral(workspace, compression, &binary, negligible, &random)) {
        return NAN;
    }
    /* The first estimate only sets the effort. To keep it would bias the second. */
    const int rough_effort = MAX(LEAST_EFFORT, likelihood->effort / 8);
    const double rough =
        extrinsic_integrate(workspace->extrinsic, rough_effort, &random).log_likelihood;
    Recalibrated drawn = {0};
    if (workspace->recalibration) {
        drawn = recalibration_draw(workspace->recalibration,
                                   isfinite(rough) ? workspace->extrinsic : NULL, &random,
                                   finding->curves);
        if (!extrinsic_start(workspace->extrinsic, compression, drawn.signal, &binary,
                             negligible - drawn.log_weight, &random)) {
            return NAN;
        }
    }
    const bool matters = rough + drawn.expected_gain > negligible - ROUGH_SHORTFALL;
    const Marginal marginal = extrinsic_integrate(
        workspace->extrinsic, matters ? likelihood->effort : rough_effort, &random);
    if (isfinite(marginal.log_likelihood)) {
        extrinsic_pick(workspace->extrinsic, &random, PICKS, finding->picks);
        weigh_models(likelihood->problem->analysis, &binary, finding);
        finding->variance_at_unit_effort = matters ? (float)marginal.variance_at_unit_effort : NAN;
    }
    return marginal.log_likelihood + drawn.log_weight;
}

/* The answer weighs each draw by the prior on its model. */
static double interest(void *context, const void *payload) {
    return ((const Finding *)payload)->model_prior[((const FastLikelihood *)context)->model];
}

Target fast_likelihood_target(FastLikelihood *likelihood) {
    return (Target){.space = focus_space(&likelihood->problem->focus),
                    .context = likelihood,
                    .payload_size = finding_size(likelihood),
                    .store = likelihood->problem->store,
                    .log_likelihood = log_likelihood,
                    .interest = interest};
}

void fast_likelihood_tune(FastLikelihood *likelihood, const Draws *draws, int first_fresh) {
    /* What counts is the noise where the posterior is, as far as that is yet known. */
    g_autofree double *weights = g_new(double, draws->count);
    draws_weights(draws, 1, weights);
    weights_flatten(draws->count, weights, 100);
    double sum = 0;
    double total = 0;
    for (int i = first_fresh; i < draws->count; i++) {
        const Finding *finding = draws_payload(draws, i);
        const double variance = finding->variance_at_unit_effort;
        sum += isnan(variance) ? 0 : weights[i] * variance;
        total += isnan(variance) ? 0 : weights[i];
    }
    if (total > 0) {
        /* The time for an effective sample is (fixed + effort x batch) (1 + variance / effort). */
        const double variance = sum / total;
        const double fixed_cost =
            likelihood->workspaces[0].model->kind->cost + OTHER_COST_OF_A_DRAW;
        const double quickest = sqrt(fmax(0, variance) * fixed_cost /
                                     extrinsic_batch_cost(likelihood->workspaces[0].extrinsic));
        likelihood->effort =
            (int)CLAMP(fmin(variance / WANTED_VARIANCE, quickest), 2 * LEAST_EFFORT, MOST_EFFORT);
    }
}

bool fast_likelihood_refine(FastLikelihood *likelihood) {
    const bool may = likelihood->grade.fineness < MOST_FINENESS;
    likelihood->grade.fineness *= may ? REFINEMENT : 1;
    return may;
}

long fast_likelihood_waveform_count(const FastLikelihood *likelihood) {
    long count = 0;
    for (int thread = 0; thread < likelihood->problem->analysis->threads; thread++) {
        count += likelihood->workspaces[thread].waveforms;
    }
    return count;
}
