/* PESummary's files, in which catalogues are released, hold several labelled analyses. */
#include "io/result/format.h"

#include <string.h>

#include "io/text/number.h"

const char *pesummary_label(json_t *labels, const char *label, ChorusError *error) {
    const size_t count = json_array_size(labels);
    g_autoptr(GString) listed = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        const char *offered = json_string_value(json_array_get(labels, i));
        if (label ? strcmp(label, offered) == 0 : count == 1) {
            return offered;
        }
        g_string_append_printf(listed, "%s%s", i ? ", " : "", offered);
    }
    if (count == 0) {
        bad_input(error, label ? "this is not a PESummary file, so it takes no label"
                               : "this is neither a bilby result nor a PESummary file");
    } else if (label) {
        bad_input(error, "no analysis is labelled %s; the labels are %s", label, listed->str);
    } else {
        bad_input(error, "name one analysis as FILE:LABEL; the labels are %s", listed->str);
    }
    return NULL;
}

/* PESummary wraps each value in a list of one, and keeps many numbers as text. Its limit on
 * nesting, or ours, bounds the recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static json_t *unwrapped(json_t *value) {
    while (json_array_size(value) == 1) {
        value = json_array_get(value, 0);
    }
    double number = 0;
    if (json_is_string(value) && text_to_number(json_string_value(value), &number)) {
        return json_real(number);
    }
    if (!json_is_object(value)) {
        return json_incref(value);
    }
    json_t *object = json_object();
    const char *key = NULL;
    json_t *item = NULL;
    json_object_foreach(value, key, item) {
        json_object_set_new(object, key, unwrapped(item));
    }
    return object;
}

static void put_at(json_t *root, const char *path, json_t *value) {
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    char **key = keys;
    for (; key[1]; key++) {
        if (!json_is_object(json_object_get(root, *key))) {
            json_object_set_new(root, *key, json_object());
        }
        root = json_object_get(root, *key);
    }
    json_object_set_new(root, *key, value);
}

/* The JSON form keeps the injection as a list of names and a list of values. */
static json_t *listed_injection(json_t *injection) {
    json_t *names = json_object_get(injection, "parameters");
    json_t *values = json_object_get(injection, "samples");
    json_t *object = json_object();
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_object_set_new(object, json_string_value(json_array_get(names, i)),
                            unwrapped(json_array_get(values, i)));
    }
    return object;
}

json_t *fields_from_pesummary(json_t *analysis) {
    /* The first source that is there serves. */
    static const struct {
        const char *field, *source;
    } MOVES[] = {
        {"meta_data/likelihood", "meta_data/other/likelihood"},
        {WAVEFORM_ARGUMENTS, "meta_data/meta_data/approximant_flags"},
        {WAVEFORM_ARGUMENTS "/waveform_approximant", "approximant"},
        {WAVEFORM_ARGUMENTS "/waveform_approximant", "meta_data/meta_data/approximant"},
        {WAVEFORM_ARGUMENTS "/reference_frequency", "meta_data/meta_data/f_ref"},
        {"log_evidence", "meta_data/sampler/ln_evidence"},
        {"log_evidence_err", "meta_data/sampler/ln_evidence_error"},
        {"log_bayes_factor", "meta_data/sampler/ln_bayes_factor"},
        {"log_noise_evidence", "meta_data/sampler/ln_noise_evidence"},
        {"priors", "priors/analytic"},
        {"injection_parameters", "injection_data"},
    };
    json_t *fields = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(MOVES); i++) {
        json_auto_t *value = unwrapped(json_at(analysis, MOVES[i].source));
        const bool is_empty = !value || (json_is_object(value) && !json_object_size(value));
        if (!is_empty && !json_at(fields, MOVES[i].field)) {
            put_at(fields, MOVES[i].field, json_incref(value));
        }
    }
    if (json_at(fields, "injection_parameters/parameters")) {
        put_at(fields, "injection_parameters",
               listed_injection(json_at(analysis, "injection_data")));
    }
    return fields;
}
