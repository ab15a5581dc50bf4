#include "io/result/agreement.h"

#include <math.h>
#include <string.h>

#include "io/prior/json.h"
#include "io/text/number.h"

/* The likelihood of noise alone is a fingerprint of the strain, the noise curves and the band.
 * PESummary rounds it to two decimals. */
static const struct {
    const char *path, *meaning;
    double slack, relative_slack;
} MEASURES[] = {
    {"meta_data/likelihood/duration", "data: the duration", 1e-6, 0},
    {"meta_data/likelihood/start_time", "data: the start time", 1e-3, 0},
    {"log_noise_evidence", "data: the ln likelihood of noise alone", 0.011, 1e-6},
    {WAVEFORM_ARGUMENTS "/reference_frequency", "settings: the reference frequency", 1e-6, 0},
};

/* A key with that prefix which the first object has and the second lacks, or NULL. */
static const char *key_missing(json_t *first, json_t *second, const char *prefix) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(first, key, value) {
        if (json_object_size(second) && g_str_has_prefix(key, prefix) &&
            !json_object_get(second, key)) {
            return key;
        }
    }
    return NULL;
}

static const char *key_in_only_one(const Result *first, const Result *second, const char *path,
                                   const char *prefix) {
    json_t *one = json_at(first->fields, path);
    json_t *other = json_at(second->fields, path);
    const char *key = key_missing(one, other, prefix);
    return key ? key : key_missing(other, one, prefix);
}

static bool same_data(const Result *first, const Result *second, ChorusError *error) {
    const char *detector =
        key_in_only_one(first, second, "meta_data/likelihood/interferometers", "");
    if (detector) {
        return bad_input(error, "different data: only one has %s", detector);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++) {
        const double one = result_number(first, MEASURES[i].path);
        const double other = result_number(second, MEASURES[i].path);
        if (fabs(one - other) > MEASURES[i].slack + MEASURES[i].relative_slack * fabs(one)) {
            return bad_input(error, "different %s is %.14g in one and %.14g in the other",
                             MEASURES[i].meaning, one, other);
        }
    }
    return true;
}

/* Priors that chorus cannot read must be spelled the same. */
static bool same_priors(const Result *first, const Result *second, ChorusError *error) {
    if (!json_object_size(json_at(first->fields, "priors")) ||
        !json_object_size(json_at(second->fields, "priors"))) {
        return true;
    }
    const char *differing = key_in_only_one(first, second, "priors", "recalib_");
    g_autofree char *one_text = prior_json_as_text(json_at(first->fields, "priors"));
    g_autofree char *other_text = prior_json_as_text(json_at(second->fields, "priors"));
    if (!differing && strcmp(one_text, other_text) != 0) {
        Prior *one = result_prior(first, error);
        Prior *other = result_prior(second, error);
        if (!one || !other) {
            differing = "a parameter whose law chorus does not support";
        } else if (prior_difference(one, other) != QUANTITY_COUNT) {
            differing = quantity_name(prior_difference(one, other));
        }
        prior_free(one);
        prior_free(other);
    }
    return !differing || bad_input(error, "different priors, on %s", differing);
}

bool results_agree(const Result *first, const Result *second, ChorusError *error) {
    return (same_data(first, second, error) && same_priors(first, second, error)) ||
           error_within(error, "%s and %s", table_source(first->posterior),
                        table_source(second->posterior));
}

bool result_is_checkable(const Result *result) {
    return json_object_size(json_at(result->fields, "priors")) &&
           !isnan(result_number(result, "log_noise_evidence"));
}

bool result_model(const Result *result, ModelSettings *model, ChorusError *error) {
    json_t *arguments = json_at(result->fields, WAVEFORM_ARGUMENTS);
    const char *name = result_model_name(result);
    const char *source = table_source(result->posterior);
    if (json_object_get(arguments, "waveform_approximant_list") || (name && strchr(name, ','))) {
        return bad_input(error, "%s mixes several models already; give single-model results",
                         source);
    }
    if (!name) {
        return bad_input(
            error, "%s does not record its model; name each with --waveform-approximant", source);
    }
    *model = (ModelSettings){0};
    g_strlcpy(model->name, name, sizeof model->name);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(arguments, key, value) {
        ModelArgument argument = {.value = json_number_value(value)};
        const bool is_number =
            json_is_number(value) ||
            (json_is_string(value) && text_to_number(json_string_value(value), &argument.value));
        if (is_number && model->argument_count < MAX_MODEL_ARGUMENTS) {
            g_strlcpy(argument.name, key, sizeof argument.name);
            model->arguments[model->argument_count++] = argument;
        }
    }
    return true;
}
