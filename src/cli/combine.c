#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "io/accuracy/fit_file.h"
#include "io/result/agreement.h"
#include "io/result/combined.h"
#include "io/result/samples.h"
#include "io/text/literal.h"
#include "io/text/number.h"
#include "io/text/text.h"

/* Fewer effective samples than this give unsteady 90% intervals. */
enum { FEW_SAMPLES = 500 };

typedef struct {
    int count;
    Weighting weighting;
    Result results[MAX_MODELS];
    ModelSettings models[MAX_MODELS];
    const char *names[MAX_MODELS];
    Ingredient ingredients[MAX_MODELS];
    GStrv given_models, given_evidences;
    ModelPrior *prior;
} Inputs;

static void inputs_free(Inputs *inputs) {
    for (int i = 0; i < inputs->count; i++) {
        result_clear(&inputs->results[i]);
        g_free((Parameters *)inputs->ingredients[i].parameters);
    }
    g_strfreev(inputs->given_models);
    g_strfreev(inputs->given_evidences);
    model_prior_free(inputs->prior);
    g_free(inputs);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

static bool read_list(Options options, const char *name, int count, GStrv *words,
                      ChorusError *error) {
    const char *list = option_text(options, name, NULL);
    *words = list ? text_words(list) : NULL;
    return !list || (int)g_strv_length(*words) == count ||
           bad_input(error, "--%s needs an entry for each of the %d inputs", name, count);
}

static bool read_options(Options options, Inputs *inputs, ChorusError *error) {
    const char *method = option_text(options, "method", "");
    if (same_name(method, "equal")) {
        inputs->weighting = EQUALLY_WEIGHTED;
    } else if (same_name(method, "evidence")) {
        inputs->weighting = EVIDENCE_WEIGHTED;
    } else if (same_name(method, "nr")) {
        inputs->weighting = CHOSEN_PRIOR;
    } else {
        return bad_input(error, "--method must be equal, evidence or nr");
    }
    return read_list(options, "waveform-approximant", inputs->count, &inputs->given_models,
                     error) &&
           read_list(options, "log-bayes-factor", inputs->count, &inputs->given_evidences, error);
}

/* Only an earlier combination is replaced unasked: it takes a second to make again. */
static bool check_output(Options options, const char *path, ChorusError *error) {
    if (!path) {
        return bad_input(error, "--output must name the file to write");
    }
    if (!result_path_check(path, error)) {
        return false;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0 || g_access(folder, W_OK) != 0) {
        return bad_input(error, "--output: cannot write in %s: %s", folder, g_strerror(errno));
    }
    g_auto(Result) old = {0};
    return option_text(options, "overwrite", NULL) || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (result_read(path, &old, error) && json_at(old.fields, "meta_data/chorus/sources")) ||
           bad_input(error, "%s exists and is no earlier combination; --overwrite replaces it",
                     path);
}

static bool read_evidence(Inputs *inputs, int i, ChorusError *error) {
    const Result *result = &inputs->results[i];
    double *value = &inputs->ingredients[i].log_bayes_factor;
    inputs->ingredients[i].log_evidence_error = result_number(result, "log_evidence_err");
    *value = result_number(result, "log_bayes_factor");
    if (inputs->given_evidences) {
        return (text_to_number(inputs->given_evidences[i], value) && isfinite(*value)) ||
               bad_input(error, "--log-bayes-factor: %s is not a number",
                         inputs->given_evidences[i]);
    }
    return inputs->weighting == EQUALLY_WEIGHTED || !isnan(*value) ||
           bad_input(error, "%s records no evidence; give each input's with --log-bayes-factor",
                     table_source(result->posterior));
}

static bool read_model(Inputs *inputs, int i, ChorusError *error) {
    const Result *result = &inputs->results[i];
    ModelSettings *model = &inputs->models[i];
    inputs->names[i] = model->name;
    if (inputs->given_models) {
        g_strlcpy(model->name, inputs->given_models[i], sizeof model->name);
    } else if (!result_model(result, model, error)) {
        inputs->names[i] = result_model_name(result) ? result_model_name(result) : "unknown";
        return inputs->weighting != CHOSEN_PRIOR;
    }
    inputs->names[i] = fitted_model_name(model);
    for (int j = 0; j < i && inputs->weighting == CHOSEN_PRIOR; j++) {
        if (same_name(inputs->names[j], inputs->names[i])) {
            return bad_input(error, "%s and %s are both of %s; give one result for each model",
                             table_source(inputs->results[j].posterior),
                             table_source(result->posterior), inputs->names[i]);
        }
    }
    return true;
}

static bool read_input(Inputs *inputs, int i, const char *source, ChorusError *error) {
    Result *result = &inputs->results[i];
    Ingredient *ingredient = &inputs->ingredients[i];
    if (!result_read(source, result, error)) {
        return false;
    }
    for (int j = 0; j < i; j++) {
        if (!results_agree(&inputs->results[j], result, error)) {
            return false;
        }
    }
    if (!read_model(inputs, i, error) || !read_evidence(inputs, i, error)) {
        return false;
    }
    if (!result_is_checkable(result)) {
        fprintf(stderr, "%s does not record its data and prior, so they are not checked.\n",
                source);
    }
    ingredient->count = table_row_count(result->posterior);
    ingredient->effective_samples = fmax(
        1, fmin(ingredient->count, result_number(result, "meta_data/chorus/effective_samples")));
    if (inputs->weighting == CHOSEN_PRIOR) {
        ingredient->parameters = table_parameters(result->posterior, PART_SPINS, 20, NULL, error);
        return ingredient->parameters;
    }
    return true;
}

static bool read_model_prior(Options options, Inputs *inputs, ChorusError *error) {
    double power = 4;
    if (!option_within(options, "model-prior-power", 0, INFINITY, &power, error)) {
        return false;
    }
    FitSet *fits = fit_file_read(option_text(options, "model-prior", "published"), error);
    inputs->prior =
        fits ? model_prior_fitted(fits, inputs->models, inputs->count, power, error) : NULL;
    return inputs->prior;
}

static bool print_shares(const Inputs *inputs, const Combination *combination, ChorusError *error) {
    fprintf(stderr, "%d rows, with an effective sample size of %.0f.\n", combination->count,
            combination->effective_samples);
    if (combination->effective_samples < FEW_SAMPLES) {
        fputs("Warning: that is too few for steady 90% intervals.\n", stderr);
    }
    g_autoptr(Table) table = table_create("the shares", inputs->count);
    table_set_texts(table, "model", inputs->names);
    table_set_numbers(table, "posterior_probability", combination->probability);
    if (inputs->weighting == CHOSEN_PRIOR) {
        table_set_numbers(table, "mean_prior_weight", combination->mean_prior_weight);
        fprintf(stderr, "%.1f%% of the posterior lies outside the domain of the fits.%s\n",
                100 * combination->share_outside_fits,
                combination->share_outside_fits > 0.5
                    ? " The ranking of models is therefore an extrapolation: compare with --method "
                      "equal."
                    : "");
    }
    return table_write(table, stdout, error);
}

static bool run_combine(const Arguments *arguments, ChorusError *error) {
    const char *path = option_text(arguments->options, "output", NULL);
    g_autoptr(Inputs) inputs = g_new0(Inputs, 1);
    inputs->count = arguments->count;
    bool done = read_options(arguments->options, inputs, error) &&
                check_output(arguments->options, path, error);
    for (int i = 0; done && i < inputs->count; i++) {
        done = read_input(inputs, i, arguments->operands[i], error);
    }
    g_auto(Combination) combination = {0};
    g_auto(Result) result = {0};
    done = done &&
           (inputs->weighting != CHOSEN_PRIOR ||
            read_model_prior(arguments->options, inputs, error)) &&
           combine(inputs->ingredients, inputs->count, inputs->weighting, inputs->prior,
                   (Random){0}, &combination, error) &&
           combined_result(inputs->results, inputs->names, inputs->count, inputs->weighting,
                           &combination, path, &result, error) &&
           result_write(&result, path, error) && print_shares(inputs, &combination, error);
    if (done && json_is_false(json_at(result.fields, "meta_data/chorus/converged"))) {
        return not_converged(error, "%s is written, but an input was not converged", path);
    }
    return done;
}

const Command COMBINE_COMMAND = {
    .name = "combine",
    .operands = "SAMPLES SAMPLES... --method METHOD --output FILE",
    .summary = "Mix the posteriors of several models into one bilby result",
    .least_operands = 2,
    .most_operands = MAX_MODELS,
    .options =
        (const OptionHelp[]){
            {"method", "equal|evidence|nr",
             "Weigh the models equally, by evidence, or also by accuracy"},
            {"output", "FILE", "The result, ending in .hdf5 or .json"},
            {"overwrite", NULL, "Replace FILE even if it is no earlier combination"},
            {"waveform-approximant", "A,B,C", "Each input's model; by default from its settings"},
            {"log-bayes-factor", "X,Y,Z", "Each input's evidence; by default the one it records"},
            {"model-prior", "published|FILE", "The fits of each model's accuracy"},
            {"model-prior-power", "POWER", "By default 4"},
            {0}},
    .run = run_combine,
};
