#include "accuracy/model_prior.h"

#include <glib.h>
#include <math.h>

struct ModelPrior {
    int model_count;
    double power;
    FitSet *set; /* NULL without fits */
    const Fit *fits[MAX_MODELS];
    GAsyncQueue *idle; /* of arrays of a Mismatcher for each model; NULL unless exact */
};

/* Below this, a model is its reference. */
static const double LEAST_MISMATCH = 1e-10;

/* Production configurations spell IMRPhenomXPHMST out in LAL's arguments. The two rules for the
 * final spin are those of bilby_nr and of arXiv:2506.19990, and the second is LAL's default. */
const char *fitted_model_name(const ModelSettings *model) {
    const double final_spin = model_argument(model, "PhenomXPFinalSpinMod", 4);
    const bool spin_taylor = g_ascii_strcasecmp(model->name, "IMRPhenomXPHM") == 0 &&
                             model_argument(model, "PhenomXPrecVersion", 0) == 320 &&
                             model_argument(model, "PhenomXHMReleaseVersion", 122022) == 122022 &&
                             (final_spin == 2 || final_spin == 4);
    return spin_taylor ? "IMRPhenomXPHMST" : model->name;
}

ModelPrior *model_prior_uniform(int model_count) {
    ModelPrior *prior = g_new0(ModelPrior, 1);
    prior->model_count = model_count;
    return prior;
}

ModelPrior *model_prior_fitted(FitSet *fits, const ModelSettings *models, int model_count,
                               double power, ChorusError *error) {
    ModelPrior *prior = model_prior_uniform(model_count);
    prior->power = power;
    prior->set = fits;
    for (int m = 0; m < model_count; m++) {
        prior->fits[m] = fit_set_find(fits, fitted_model_name(&models[m]), error);
        if (!prior->fits[m] && model_count > 1) {
            model_prior_free(prior);
            return NULL;
        }
    }
    return prior;
}

ModelPrior *model_prior_exact(MismatchSettings settings, const ModelSettings *models,
                              int model_count, double power, int threads, ChorusError *error) {
    ModelPrior *prior = model_prior_uniform(model_count);
    prior->power = power;
    prior->idle = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    for (int thread = 0; thread < threads; thread++) {
        GPtrArray *mismatchers = g_ptr_array_new_with_free_func((GDestroyNotify)mismatcher_free);
        g_async_queue_push(prior->idle, mismatchers);
        for (int m = 0; m < model_count; m++) {
            settings.model = models[m];
            g_ptr_array_add(mismatchers, mismatcher_create(&settings, error));
            if (!mismatchers->pdata[m]) {
                model_prior_free(prior);
                return NULL;
            }
        }
    }
    return prior;
}

void model_prior_free(ModelPrior *prior) {
    if (prior) {
        fit_set_free(prior->set);
        g_clear_pointer(&prior->idle, g_async_queue_unref);
        g_free(prior);
    }
}

/* The phase is integrated over, so the weights cannot follow it: the signal's is zero. Where a
 * waveform fails the mismatch is one, so the models weigh the same where the reference does. */
static bool exact_mismatches(const ModelPrior *prior, const Binary *binary, double iota,
                             double *values) {
    GPtrArray *mismatchers = g_async_queue_pop(prior->idle);
    bool all_found = true;
    for (int m = 0; m < prior->model_count; m++) {
        Mismatch mismatch;
        ChorusError ignored;
        const bool found =
            mismatch_aligned(mismatchers->pdata[m], binary, (View){iota, 0}, &mismatch, &ignored);
        values[m] = found ? log10(fmax(mismatch.mean, LEAST_MISMATCH)) : 0;
        all_found &= found;
    }
    g_async_queue_push(prior->idle, mismatchers);
    return all_found;
}

bool model_prior_log10_mismatches(const ModelPrior *prior, const Binary *binary, double iota,
                                  double *values) {
    if (prior->idle) {
        return exact_mismatches(prior, binary, iota, values);
    }
    const FitPoint point = prior->set ? domain_nearest(&prior->set->domain, binary) : (FitPoint){0};
    for (int m = 0; m < prior->model_count; m++) {
        /* No mismatch exceeds one. */
        values[m] = prior->fits[m] ? fmin(fit_log10_mismatch(prior->fits[m], &point), 0) : NAN;
    }
    return prior->set && domain_holds(&prior->set->domain, binary);
}

void model_prior_weigh(const ModelPrior *prior, const double *log10_mismatch, double *weights) {
    double best = INFINITY;
    for (int m = 0; m < prior->model_count; m++) {
        best = fmin(best, log10_mismatch[m]);
    }
    double sum = 0;
    for (int m = 0; m < prior->model_count; m++) {
        const double excess = log10_mismatch[m] - best;
        weights[m] = excess > 0 ? exp(-M_LN10 * prior->power * excess) : 1;
        sum += weights[m];
    }
    for (int m = 0; m < prior->model_count; m++) {
        weights[m] /= sum;
    }
}

bool model_prior_weights(const ModelPrior *prior, const Binary *binary, double iota,
                         double *weights) {
    double log10_mismatch[MAX_MODELS] = {0};
    const bool has_choice = prior->model_count > 1 && prior->power > 0;
    const bool trusted =
        !has_choice || model_prior_log10_mismatches(prior, binary, iota, log10_mismatch);
    model_prior_weigh(prior, log10_mismatch, weights);
    return trusted;
}
