#include "io/accuracy/weigher.h"

#include <math.h>

#include "base/names.h"
#include "io/accuracy/fit_file.h"
#include "io/text/text.h"

/* The fits' variables are the same at any. */
static const double REFERENCE_FREQUENCY_HZ = 20;

const OptionHelp WEIGHER_OPTIONS[] = {
    {"waveform-approximant", "A,B,C", "The models; by default all that have a fit"},
    {"model-prior", "FILE", "A file from `chorus fit`, `uniform`, or by default `published`"},
    {"model-prior-power", "N", "Weights go as the mismatch to the power -N: 4 by default, or inf"},
    {0},
};

static bool add_model(Weigher *weigher, const FitSet *fits, const char *name, ChorusError *error) {
    const Fit *fit = fit_set_find(fits, name, error);
    if (!fit) {
        return false;
    }
    for (int m = 0; m < weigher->count; m++) {
        if (same_name(weigher->models[m].name, name)) {
            return bad_input(error, "%s is named twice", name);
        }
    }
    if (weigher->count == MAX_MODELS) {
        return bad_input(error, "name at most %d models", MAX_MODELS);
    }
    g_strlcpy(weigher->models[weigher->count++].name, fit->model, sizeof weigher->models[0].name);
    return true;
}

static bool choose_models(const char *list, const FitSet *fits, Weigher *weigher,
                          ChorusError *error) {
    bool ok = true;
    for (int i = 0; ok && !list && i < fits->count; i++) {
        ok = add_model(weigher, fits, fits->fits[i].model, error);
    }
    g_auto(GStrv) names = text_words(list ? list : "");
    for (char **name = names; ok && *name; name++) {
        ok = add_model(weigher, fits, *name, error);
    }
    return (ok && (weigher->count > 0 || bad_input(error, "name a model"))) ||
           error_within(error, "--waveform-approximant");
}

static ModelPrior *load_prior(Options options, Weigher *weigher, ChorusError *error) {
    double power = 4;
    if (!option_within(options, "model-prior-power", 0, INFINITY, &power, error)) {
        return NULL;
    }
    const char *source = option_text(options, "model-prior", "published");
    const bool uniform = same_name(source, "uniform");
    FitSet *fits = fit_file_read(uniform ? "published" : source, error);
    if (!fits ||
        !choose_models(option_text(options, "waveform-approximant", NULL), fits, weigher, error)) {
        fit_set_free(fits);
        return NULL;
    }
    return model_prior_fitted(fits, weigher->models, weigher->count, uniform ? 0 : power, error);
}

Weigher *weigher_create(Options options, ChorusError *error) {
    g_autoptr(Weigher) weigher = g_new0(Weigher, 1);
    weigher->prior = load_prior(options, weigher, error);
    weigher->cosmology = weigher->prior ? cosmology_named(NULL, error) : NULL;
    return weigher->cosmology ? g_steal_pointer(&weigher) : NULL;
}

void weigher_free(Weigher *weigher) {
    if (weigher) {
        model_prior_free(weigher->prior);
        cosmology_free(weigher->cosmology);
        g_free(weigher);
    }
}

bool weigher_weigh(const Weigher *weigher, Table *table, double *mismatches, double *weights,
                   ChorusError *error) {
    g_autofree Parameters *points =
        table_parameters(table, PART_SPINS, REFERENCE_FREQUENCY_HZ, weigher->cosmology, error);
    if (!points) {
        return false;
    }
    const int rows = table_row_count(table);
    for (int row = 0; row < rows; row++) {
        Binary binary;
        View view;
        binary_from_parameters(&points[row], REFERENCE_FREQUENCY_HZ, &binary, &view);
        double log10_mismatch[MAX_MODELS];
        double weight[MAX_MODELS];
        model_prior_log10_mismatches(weigher->prior, &binary, view.iota, log10_mismatch);
        model_prior_weigh(weigher->prior, log10_mismatch, weight);
        for (int m = 0; m < weigher->count; m++) {
            mismatches[(size_t)m * rows + row] = pow(10, log10_mismatch[m]);
            weights[(size_t)m * rows + row] = weight[m];
        }
    }
    return true;
}
