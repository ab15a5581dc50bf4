#include "io/campaign/findings.h"

#include <math.h>
#include <string.h>

#include "io/result/result.h"
#include "io/run/method.h"
#include "judging/ranks.h"
#include "judging/score.h"

/* Those of Tables 2, 3 and 5 of arXiv:2506.19990. */
static const Quantity SCORED[] = {TOTAL_MASS, MASS_RATIO, CHI_EFF, CHI_P};

static json_t *score_of(const Analysis *analysis, const Posterior *posterior, Quantity quantity,
                        double range) {
    const int count = posterior->sample_count;
    g_autofree double *values = g_new(double, count);
    for (int i = 0; i < count; i++) {
        values[i] = quantity_value(quantity, &posterior->samples[i].parameters);
    }
    const double truth = quantity_value(quantity, &analysis->injection);
    json_t *score = json_object();
    json_set_number(score, "score", recovery_score(values, count, truth, 0));
    json_set_number(score, "width", recovery_width(values, count, range, 0));
    return score;
}

static json_t *scores_of(const Job *job, const Outcome *outcome) {
    const Analysis *analysis = &job->analysis;
    double ranges[G_N_ELEMENTS(SCORED)];
    prior_ranges(analysis->prior, analysis->reference_frequency_hz, G_N_ELEMENTS(SCORED), SCORED,
                 ranges);
    json_t *scores = json_object();
    for (int index = 0; index < outcome->posterior_count; index++) {
        const Posterior *posterior = &outcome->posteriors[index];
        json_t *own = json_object();
        for (size_t i = 0; i < G_N_ELEMENTS(SCORED); i++) {
            json_object_set_new(own, quantity_name(SCORED[i]),
                                score_of(analysis, posterior, SCORED[i], ranges[i]));
        }
        json_object_set_new(scores, method_name(job, posterior), own);
    }
    return scores;
}

static json_t *ranks_of(const Job *job, const Posterior *answer) {
    const Analysis *analysis = &job->analysis;
    json_t *ranks = json_object();
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const Distribution *distribution = prior_distribution(analysis->prior, quantity);
        if (distribution && !distribution_is_fixed(distribution)) {
            json_set_number(ranks, quantity_name(quantity), truth_rank(analysis, answer, quantity));
        }
    }
    Random random = random_branch((Random){analysis->seed}, UINT64_MAX); /* none of the run's */
    for (int model = 0; analysis->model_count > 1 && model < analysis->model_count; model++) {
        if (strcmp(analysis->models[model].name, job->injection_model.name) == 0) {
            json_set_number(
                ranks, "waveform_approximant",
                model_rank(answer->model_probability, analysis->model_count, model, &random));
        }
    }
    return ranks;
}

double injected_snr(const Job *job) {
    const Network *network = &job->analysis.network;
    Model *model = model_create(&job->injection_model, &(ChorusError){0});
    PlainLikelihood *likelihood = plain_likelihood_create(network);
    Overlaps overlaps = {0};
    double power =
        model && plain_overlaps(likelihood, model, &job->analysis.injection, &overlaps) ? 0 : NAN;
    for (int i = 0; i < network->count; i++) {
        power += overlaps.signal_signal[i];
    }
    plain_likelihood_free(likelihood);
    model_free(model);
    return sqrt(power);
}

/* bilby's 15 parameters, and the others of Tables 1, 4 and 6. */
static json_t *injected_values(const Job *job) {
    static const Quantity DERIVED[] = {TOTAL_MASS, MASS_RATIO, CHI_EFF, CHI_P, IOTA};
    const Point point = point_from_parameters(&job->analysis.injection,
                                              job->injection_model.reference_frequency_hz, NULL);
    json_t *values = json_object();
    for (size_t i = 0; i < PARAMETER_COUNT + G_N_ELEMENTS(DERIVED); i++) {
        const Quantity quantity = i < PARAMETER_COUNT ? i : DERIVED[i - PARAMETER_COUNT];
        json_set_number(values, quantity_name(quantity), point.value[quantity]);
    }
    return values;
}

void add_injection_findings(json_t *findings, const Job *job) {
    json_object_set_new(findings, "injected", injected_values(job));
    json_t *summary = json_pack("{ss}", "injected_model", job->injection_model.name);
    json_set_number(summary, "mass_ratio", quantity_value(MASS_RATIO, &job->analysis.injection));
    json_set_number(summary, "network_snr", injected_snr(job));
    json_object_set_new(findings, "summary", summary);
    json_object_set_new(findings, "input_checksum", json_string(job->input_checksum));
}

static void add_to_summary(json_t *summary, const Outcome *outcome) {
    double least = INFINITY;
    for (int i = 0; i < outcome->posterior_count; i++) {
        least = fmin(least, outcome->posteriors[i].effective_samples);
    }
    json_set_number(summary, "log_bayes_factor", outcome->posteriors[0].log_bayes_factor);
    json_set_number(summary, "effective_samples", least);
    json_set_number(summary, "share_outside_fits", outcome->posteriors[0].share_outside_fits);
    json_set_number(summary, "cpu_seconds", outcome->cpu_seconds);
}

void add_run_findings(json_t *findings, const Job *job, const Outcome *outcome) {
    const Analysis *analysis = &job->analysis;
    const Posterior *answer = &outcome->posteriors[0];
    json_t *probabilities = json_object();
    for (int model = 0; analysis->model_count > 1 && model < analysis->model_count; model++) {
        json_set_number(probabilities, analysis->models[model].name,
                        answer->model_probability[model]);
    }
    add_to_summary(json_object_get(findings, "summary"), outcome);
    json_object_set_new(findings, "scores", scores_of(job, outcome));
    json_object_set_new(findings, "ranks", ranks_of(job, answer));
    json_object_set_new(findings, "probabilities", probabilities);
}
