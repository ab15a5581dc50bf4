#include "analysis/pooling.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "sampler/weights.h"

static const double LARGEST_HIDDEN_SHARE = 0.05;
static const double FEW_SAMPLES = 30;

/* One draw that holds this share of the variance that a result may have is often the only one in a
 * small mode. More rounds measure that mode, up to so many times the effective samples. */
static const double LARGEST_SHARE_OF_VARIANCE = 0.04;
static const double DILUTION_A_ROUND = 0.4;
static const double MOST_DILUTION = 3;

/* ln of the prior on a model. For equal weights it also undoes the model's evidence. */
static double log_model_factor(const Pool *pool, int model, const Finding *finding,
                               double log_evidence) {
    switch (pool->posterior.weighting) {
    case CHOSEN_PRIOR:
        return log_evidence + logf(finding->model_prior[model]);
    case EVIDENCE_WEIGHTED:
        return log_evidence - log(pool->problem->analysis->model_count);
    case EQUALLY_WEIGHTED:
        return 0;
    default:
        return log_evidence;
    }
}

static bool takes_part(const Pool *pool, int model) {
    return pool->posterior.weighting != SINGLE_MODEL || pool->posterior.model == model;
}

static double square_sum(const Pool *pool, int model) {
    double sum = 0;
    for (int i = pool->first[model]; i < pool->first[model + 1]; i++) {
        sum += pool->weights[i] * pool->weights[i];
    }
    return sum;
}

static void summarise(Pool *pool) {
    Posterior *posterior = &pool->posterior;
    const int model_count = pool->problem->analysis->model_count;
    for (int model = 0; model < model_count; model++) {
        g_assert(pool->first[model] >= 0);
        for (int i = pool->first[model]; i < pool->first[model + 1]; i++) {
            const Finding *finding = stratum_finding(pool->strata[model], i - pool->first[model]);
            posterior->model_probability[model] += pool->weights[i];
            posterior->share_outside_fits += finding->inside_fits ? 0 : pool->weights[i];
            for (int other = 0; other < model_count; other++) {
                posterior->mean_prior_weight[other] +=
                    pool->weights[i] * finding->model_prior[other];
            }
        }
    }
    posterior->effective_samples = weights_effective_count(pool->first[model_count], pool->weights);
    /* Each candidate is kept by chance, so the number of draws is itself a Poisson variable. */
    posterior->log_evidence_error = 1 / sqrt(posterior->effective_samples);
}

/* The prior on models can shut a model out of the bulk of its own posterior. If its evidence is
 * much the highest, then the tail that its draws do not reach could still hold most of the answer.
 */
static bool could_hide_share(const Pool *pool, int model) {
    const Diagnosis own = stratum_diagnosis(pool->strata[model]);
    const double log_pooled =
        pool->posterior.log_bayes_factor + prior_log_allowed_share(pool->problem->analysis->prior);
    const int count = pool->first[model + 1] - pool->first[model];
    return pool->posterior.weighting == CHOSEN_PRIOR &&
           exp(own.log_evidence - log_pooled) > LARGEST_HIDDEN_SHARE * own.effective_count &&
           weights_effective_count(count, pool->weights + pool->first[model]) < FEW_SAMPLES;
}

/* A model that seems to have no share may only seem so, so a doubt about any model counts. */
static void judge(Pool *pool) {
    Posterior *posterior = &pool->posterior;
    for (int model = 0; model < pool->problem->analysis->model_count; model++) {
        const char *doubt =
            takes_part(pool, model) ? stratum_diagnosis(pool->strata[model]).doubt : NULL;
        if (!doubt && could_hide_share(pool, model)) {
            doubt = "the prior on models leaves only the far tail of its posterior";
        }
        if (doubt) {
            g_snprintf(posterior->doubt, sizeof posterior->doubt, "with %s, %s",
                       pool->problem->analysis->models[model].name, doubt);
            return;
        }
    }
    posterior->converged =
        posterior->effective_samples >= pool->problem->analysis->effective_samples;
    if (!posterior->converged) {
        g_snprintf(posterior->doubt, sizeof posterior->doubt, "it has %.0f of %d effective samples",
                   posterior->effective_samples, pool->problem->analysis->effective_samples);
    }
}

Pool pool_create(const Problem *problem, Stratum *const *strata, Weighting weighting, int model) {
    const Analysis *analysis = problem->analysis;
    Pool pool = {.problem = problem,
                 .strata = strata,
                 .posterior = {.weighting = weighting, .model = model}};
    for (int m = 0; m < analysis->model_count; m++) {
        pool.first[m + 1] =
            pool.first[m] + (takes_part(&pool, m) ? stratum_draws(strata[m])->count : 0);
    }
    pool.weights = g_new(double, pool.first[analysis->model_count]);
    double log_evidences[MAX_MODELS];
    for (int m = 0; m < analysis->model_count; m++) {
        double *weights = pool.weights + pool.first[m];
        log_evidences[m] =
            takes_part(&pool, m) ? stratum_diagnosis(strata[m]).log_evidence : -INFINITY;
        for (int i = 0; i < pool.first[m + 1] - pool.first[m]; i++) {
            weights[i] =
                log(stratum_weights(strata[m])[i]) +
                log_model_factor(&pool, m, stratum_finding(strata[m], i), log_evidences[m]);
        }
    }
    double log_evidence = weights_normalise(pool.first[analysis->model_count], pool.weights);
    if (weighting == EQUALLY_WEIGHTED) {
        /* This mixture is no posterior of any prior. It reports the models' mean evidence. */
        log_evidence =
            weights_normalise(analysis->model_count, log_evidences) - log(analysis->model_count);
    }
    pool.posterior.log_bayes_factor = log_evidence - prior_log_allowed_share(analysis->prior);
    summarise(&pool);
    judge(&pool);
    return pool;
}

void pool_free(Pool *pool) {
    g_free(pool->weights);
}

static Need need_for_effective_samples(const Pool *pool) {
    const Analysis *analysis = pool->problem->analysis;
    const double excess = 1 / pool->posterior.effective_samples -
                          1 / (AIM_BEYOND_TARGET * analysis->effective_samples);
    Need need = {0};
    double best_gain = -1;
    for (int model = 0; model < analysis->model_count; model++) {
        /* A model's part of the sum of squares falls as one over its own effective samples. */
        const double squares = square_sum(pool, model);
        const double own = stratum_diagnosis(pool->strata[model]).effective_count;
        const double gain = squares / (own * pool->problem->kinds[model]->cost);
        if (gain > best_gain) {
            best_gain = gain;
            need = (Need){model, own * excess / fmax(squares - excess, excess)};
        }
    }
    return need;
}

static int model_of(const Pool *pool, int index) {
    int model = 0;
    while (index >= pool->first[model + 1]) {
        model++;
    }
    return model;
}

Need pool_need(const Pool *pool) {
    const Analysis *analysis = pool->problem->analysis;
    if (pool->posterior.effective_samples < analysis->effective_samples) {
        return need_for_effective_samples(pool);
    }
    const int heaviest =
        (int)gsl_stats_max_index(pool->weights, 1, pool->first[analysis->model_count]);
    const int model = model_of(pool, heaviest);
    const bool stands_out =
        pow(pool->weights[heaviest], 2) * analysis->effective_samples > LARGEST_SHARE_OF_VARIANCE &&
        pool->posterior.effective_samples < MOST_DILUTION * analysis->effective_samples;
    return (Need){model, stands_out ? DILUTION_A_ROUND *
                                          stratum_diagnosis(pool->strata[model]).effective_count
                                    : 0};
}

/* The samples outlive the strata, from which they have borrowed their calibration curves. */
static void keep_curves(const Network *network, Posterior *posterior) {
    const size_t width = network_curve_values(network);
    posterior->curves = g_new(float, width * posterior->sample_count);
    for (int n = 0; n < posterior->sample_count; n++) {
        Sample *sample = &posterior->samples[n];
        sample->curves =
            width > 0 ? memcpy(posterior->curves + n * width, sample->curves, width * sizeof(float))
                      : NULL;
    }
}

Posterior pool_resample(const Pool *pool, Random random) {
    Posterior posterior = pool->posterior;
    /* The same for every result, so that their kernel estimates are smoothed alike. */
    const int count = posterior.sample_count = pool->problem->analysis->effective_samples;
    g_autofree int *chosen = g_new(int, count);
    weights_resample(pool->first[pool->problem->analysis->model_count], pool->weights, &random,
                     count, chosen);
    posterior.samples = g_new(Sample, count);
    for (int n = 0, repeat = 0; n < count; n++) {
        const int model = model_of(pool, chosen[n]);
        repeat = n > 0 && chosen[n] == chosen[n - 1] ? repeat + 1 : 0;
        /* Shuffled as they come (Fisher and Yates). */
        const int place = random_index(&random, n + 1);
        g_assert(place >= 0);
        const Sample sample =
            stratum_sample(pool->strata[model], chosen[n] - pool->first[model], repeat, &random);
        posterior.samples[n] = place < n ? posterior.samples[place] : sample;
        posterior.samples[place] = sample;
    }
    keep_curves(&pool->problem->analysis->network, &posterior);
    return posterior;
}
