#include <math.h>

#include "accuracy/model_prior.h"
#include "cli/command.h"
#include "io/fit_file.h"
#include "io/literal.h"
#include "io/table.h"

/* The fits' variables are the same at any. */
static const double REFERENCE_FREQUENCY_HZ = 20;

typedef struct {
    int count;
    ModelSettings items[MAX_MODELS];
} Models;

static bool add_model(Models *models, const FitSet *fits, const char *name, ChorusError *error) {
    const Fit *fit = fit_set_find(fits, name, error);
    if (!fit) {
        return false;
    }
    for (int m = 0; m < models->count; m++) {
        if (same_name(models->items[m].name, name)) {
            return bad_input(error, "%s is named twice", name);
        }
    }
    if (models->count == MAX_MODELS) {
        return bad_input(error, "name at most %d models", MAX_MODELS);
    }
    g_strlcpy(models->items[models->count++].name, fit->model, sizeof models->items[0].name);
    return true;
}

static bool choose_models(const char *list, const FitSet *fits, Models *models,
                          ChorusError *error) {
    bool ok = true;
    for (int i = 0; ok && !list && i < fits->count; i++) {
        ok = add_model(models, fits, fits->fits[i].model, error);
    }
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", ", []'\"", -1);
    for (char **name = names; ok && *name; name++) {
        ok = !**name || add_model(models, fits, *name, error);
    }
    return (ok && (models->count > 0 || bad_input(error, "name a model"))) ||
           error_within(error, "--waveform-approximant");
}

static ModelPrior *load_prior(Options options, Models *models, ChorusError *error) {
    double power = 4;
    if (!option_within(options, "model-prior-power", 0, INFINITY, &power, error)) {
        return NULL;
    }
    const char *source = option_text(options, "model-prior", "published");
    const bool uniform = same_name(source, "uniform");
    FitSet *fits = uniform || same_name(source, "published") ? fit_set_published(error)
                                                             : fit_file_read(source, error);
    if (!fits ||
        !choose_models(option_text(options, "waveform-approximant", NULL), fits, models, error)) {
        fit_set_free(fits);
        return NULL;
    }
    return model_prior_fitted(fits, models->items, models->count, uniform ? 0 : power, error);
}

static bool print_weights(const ModelPrior *prior, const Models *models, const Parameters *points,
                          int rows, ChorusError *error) {
    g_autofree double *mismatches = g_new(double, (size_t)rows * models->count);
    g_autofree double *weights = g_new(double, (size_t)rows * models->count);
    for (int row = 0; row < rows; row++) {
        Binary binary;
        View view;
        binary_from_parameters(&points[row], REFERENCE_FREQUENCY_HZ, &binary, &view);
        double log10_mismatch[MAX_MODELS];
        double weight[MAX_MODELS];
        model_prior_log10_mismatches(prior, &binary, view.iota, log10_mismatch);
        model_prior_weights(prior, &binary, view.iota, weight);
        for (int m = 0; m < models->count; m++) {
            mismatches[(size_t)m * rows + row] = pow(10, log10_mismatch[m]);
            weights[(size_t)m * rows + row] = weight[m];
        }
    }
    g_autoptr(Table) table = table_create("the weights", rows);
    for (int column = 0; column < 2 * models->count; column++) {
        const int m = column % models->count;
        const bool is_weight = column >= models->count;
        g_autofree char *name =
            g_strconcat(is_weight ? "weight_" : "mismatch_", models->items[m].name, NULL);
        table_set_numbers(table, name, (is_weight ? weights : mismatches) + (size_t)m * rows);
    }
    return table_write(table, stdout, error);
}

static bool run(const Arguments *arguments, ChorusError *error) {
    Models models = {0};
    ModelPrior *prior = load_prior(arguments->options, &models, error);
    g_autoptr(Table) table = prior ? table_read(arguments->operands[0], error) : NULL;
    g_autofree Parameters *points =
        table ? table_parameters(table, PART_SPINS, REFERENCE_FREQUENCY_HZ, NULL, error) : NULL;
    const bool ok = points && print_weights(prior, &models, points, table_row_count(table), error);
    model_prior_free(prior);
    return ok;
}

static const OptionHelp OPTIONS[] = {
    {"waveform-approximant", "A,B,C", "The models; by default all that have a fit"},
    {"model-prior", "FILE", "A file from `chorus fit`, `uniform`, or by default `published`"},
    {"model-prior-power", "N", "Weights go as the mismatch to the power -N: 4 by default, or inf"},
    {0},
};

const Command WEIGHTS_COMMAND = {
    .name = "weights",
    .operands = "POINTS",
    .summary = "Print each model's fitted mismatch and prior weight at each point",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS,
    .run = run,
};
