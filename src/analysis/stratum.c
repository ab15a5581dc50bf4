#include "analysis/stratum.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>

#include "analysis/plain_samples.h"
#include "base/sort.h"
#include "sampler/weights.h"

/* The fast path's largest root mean square error in ln L, without its worst few samples and with
 * them. Some models jump at isolated binaries, which no refinement mends. Even the second leaves
 * 98% of the effective samples in a reweighting to the plain likelihood. */
static const double USUAL_ERROR_TOLERANCE = 0.05;
static const double WHOLE_ERROR_TOLERANCE = 0.15;
enum { CHECKED_SAMPLES = 64, WORST_FEW = 3 };

/* A guided model starts where beta times the guide's ln B is at most this. A mismatch of 1% between
 * the models then moves the tempered ln L by about 2. */
static const double GUIDED_START_LOG_EVIDENCE = 100;
static const double COLDEST_GUIDED_START = 0.25;

/* In ln L. The search integrates what the prior may fix, so the draws need not reach as high. */
static const double SIGHTING_SLACK = 2;
static const double OFF_THE_PLATEAU = 12;
static const double HARMLESS_SIGHTING = 0.1;

enum { FOR_SAMPLER, FOR_CHECKS };

struct Stratum {
    const Problem *problem;
    int model;
    FastLikelihood *likelihood;
    Sampler *sampler;
    Random checks;
    int check_count;
    double fast_path_error;
    bool fast_path_differs;
};

/* Models differ in ln L by a share of the squared SNR, and so of ln of the Bayes factor. */
static Guide as_guide(const Stratum *stratum) {
    const double log_evidence = fmax(1, sampler_diagnosis(stratum->sampler)->log_evidence);
    return (Guide){stratum->sampler,
                   fmin(COLDEST_GUIDED_START, GUIDED_START_LOG_EVIDENCE / log_evidence)};
}

Stratum *stratum_create(const Problem *problem, int model, const Stratum *guide, Random random,
                        ChorusError *error) {
    FastLikelihood *likelihood =
        fast_likelihood_create(problem, model, guide ? guide->likelihood : NULL, error);
    if (!likelihood) {
        return NULL;
    }
    const Target target = fast_likelihood_target(likelihood);
    Stratum *stratum = g_new(Stratum, 1);
    *stratum = (Stratum){.problem = problem,
                         .model = model,
                         .likelihood = likelihood,
                         .sampler = sampler_create(&target, guide ? as_guide(guide) : (Guide){0},
                                                   problem->analysis->threads,
                                                   random_branch(random, FOR_SAMPLER)),
                         .checks = random_branch(random, FOR_CHECKS),
                         .fast_path_error = NAN};
    return stratum;
}

void stratum_free(Stratum *stratum) {
    if (stratum) {
        sampler_free(stratum->sampler);
        fast_likelihood_free(stratum->likelihood);
        g_free(stratum);
    }
}

void stratum_round(Stratum *stratum, double more_effective) {
    const int first_fresh = stratum_draws(stratum)->count;
    sampler_round(stratum->sampler, more_effective);
    fast_likelihood_tune(stratum->likelihood, stratum_draws(stratum), first_fresh);
}

static bool measure_fast_path(Stratum *stratum, ChorusError *error) {
    const Analysis *analysis = stratum->problem->analysis;
    Random random = random_branch(stratum->checks, stratum->check_count++);
    int chosen[CHECKED_SAMPLES];
    weights_resample(stratum_draws(stratum)->count, stratum_weights(stratum), &random,
                     CHECKED_SAMPLES, chosen);
    Sample samples[CHECKED_SAMPLES];
    for (int n = 0; n < CHECKED_SAMPLES; n++) {
        samples[n] = stratum_sample(stratum, chosen[n], n, &random);
    }
    g_autofree PlainValue *plain = plain_values_at(analysis, &analysis->models[stratum->model],
                                                   CHECKED_SAMPLES, samples, error);
    if (!plain) {
        return false;
    }
    double squares[CHECKED_SAMPLES];
    for (int n = 0; n < CHECKED_SAMPLES; n++) {
        const double difference =
            overlaps_log_likelihood(&samples[n].overlaps, analysis->network.count) -
            plain[n].log_likelihood;
        squares[n] = isnan(difference) ? INFINITY : difference * difference;
    }
    sort_numbers(squares, CHECKED_SAMPLES);
    stratum->fast_path_error = sqrt(gsl_stats_mean(squares, 1, CHECKED_SAMPLES));
    stratum->fast_path_differs =
        !(stratum->fast_path_error <= WHOLE_ERROR_TOLERANCE &&
          sqrt(gsl_stats_mean(squares, 1, CHECKED_SAMPLES - WORST_FEW)) <= USUAL_ERROR_TOLERANCE);
    return true;
}

bool stratum_check(Stratum *stratum, ChorusError *error) {
    while (measure_fast_path(stratum, error)) {
        if (!stratum->fast_path_differs || !fast_likelihood_refine(stratum->likelihood)) {
            return true;
        }
        sampler_refresh(stratum->sampler);
    }
    return false;
}

const Draws *stratum_draws(const Stratum *stratum) {
    return sampler_draws(stratum->sampler);
}

const Finding *stratum_finding(const Stratum *stratum, int index) {
    return draws_payload(stratum_draws(stratum), index);
}

const double *stratum_weights(const Stratum *stratum) {
    return sampler_weights(stratum->sampler);
}

ModelDiagnostics stratum_diagnostics(const Stratum *stratum) {
    const Draws *draws = stratum_draws(stratum);
    const Sighting *sighting = &stratum->problem->sighting;
    ModelDiagnostics diagnostics = {
        .pareto_k = sampler_diagnosis(stratum->sampler)->pareto_shape,
        .fast_path_error = stratum->fast_path_error,
        .waveforms = fast_likelihood_waveform_count(stratum->likelihood) +
                     (long)CHECKED_SAMPLES * stratum->check_count +
                     (sighting->model == stratum->model ? sighting->waveforms : 0)};
    for (int i = 0; i < draws->count; i++) {
        diagnostics.failures += isnan(draws->log_likelihood[i]) != 0;
    }
    return diagnostics;
}

/* Whether the search saw a peak that would matter, and the draws are still on the plateau. */
static bool misses_sighting(const Stratum *stratum, double log_evidence) {
    const Sighting *sighting = &stratum->problem->sighting;
    const Draws *draws = stratum_draws(stratum);
    bool reached = false;
    for (int i = 0; i < draws->count; i++) {
        reached |= draws->log_likelihood[i] >
                   fmin(sighting->log_likelihood - SIGHTING_SLACK, OFF_THE_PLATEAU);
    }
    return !reached && sighting->log_evidence > log_evidence + log(HARMLESS_SIGHTING);
}

Diagnosis stratum_diagnosis(const Stratum *stratum) {
    Diagnosis diagnosis = *sampler_diagnosis(stratum->sampler);
    if (!diagnosis.doubt && stratum->fast_path_differs) {
        diagnosis.doubt = "the fast likelihood does not match the plain one";
    }
    if (!diagnosis.doubt && misses_sighting(stratum, diagnosis.log_evidence)) {
        diagnosis.doubt = "the search saw a signal that no draw has reached";
    }
    return diagnosis;
}

Sample stratum_sample(const Stratum *stratum, int index, int repeat, Random *random) {
    const Draws *draws = stratum_draws(stratum);
    const Finding *finding = stratum_finding(stratum, index);
    Sample sample = {.parameters = focus_binary(&stratum->problem->focus, &draws->positions[index]),
                     .model = stratum->model,
                     .curves = finding->curves};
    pick_apply(&finding->picks[repeat % PICKS], &stratum->problem->extrinsic, random,
               &sample.parameters, &sample.overlaps);
    return sample;
}
