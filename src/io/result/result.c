#include "io/result/format.h"

#include <math.h>
#include <string.h>

#include "io/data/hdf5_file.h"
#include "io/prior/class.h"
#include "io/prior/json.h"
#include "io/prior/reader.h"

void result_clear(Result *result) {
    json_decref(result->fields);
    table_free(result->posterior);
    *result = (Result){0};
}

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void json_set_number(json_t *object, const char *key, double number) {
    json_object_set_new(object, key, isfinite(number) ? json_real(number) : json_null());
}

json_t *result_fields_create(const char *label, const char *outdir, json_t *priors) {
    json_t *searched = json_array();
    json_t *fixed = json_array();
    json_t *constrained = json_array();
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach(priors, key, entry) {
        const char *class = json_string_value(json_object_get(entry, "__name__"));
        if (g_strcmp0(class, CONSTRAINT_CLASS.name) == 0) {
            json_array_append_new(constrained, json_string(key));
        } else if (class) {
            json_array_append_new(strcmp(class, "DeltaFunction") == 0 ? fixed : searched,
                                  json_string(key));
        }
    }
    /* PESummary knows a bilby result by the word in its version. */
    return json_pack("{so so ss ss sb so so so so s{}}", "label", json_text(label), "outdir",
                     json_text(outdir), "sampler", "chorus", "version",
                     "chorus=" CHORUS_VERSION " (bilby format)", "use_ratio", true, "priors",
                     priors, "search_parameter_keys", searched, "fixed_parameter_keys", fixed,
                     "constraint_parameter_keys", constrained, "sampler_kwargs");
}

void set_model_names(json_t *arguments, const char *const *names, int count) {
    json_auto_t *list = json_array();
    g_autoptr(GString) joined = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_text(names[i]));
        g_string_append_printf(joined, "%s%s", i ? "," : "", names[i]);
    }
    json_object_set_new(arguments, "waveform_approximant", json_text(joined->str));
    if (count > 1) {
        json_object_set(arguments, "waveform_approximant_list", list);
    }
}

void result_set_evidence(json_t *fields, double log_bayes_factor, double log_evidence_error,
                         double log_noise_evidence) {
    json_object_set_new(fields, "log_bayes_factor", json_real(log_bayes_factor));
    json_object_set_new(fields, "log_noise_evidence", json_real(log_noise_evidence));
    json_object_set_new(fields, "log_evidence", json_real(log_bayes_factor + log_noise_evidence));
    json_object_set_new(fields, "log_evidence_err", json_real(log_evidence_error));
}

json_t *json_at(json_t *root, const char *path) {
    for (size_t length = 0; root && *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        root = json_object_getn(root, path, length);
    }
    return root;
}

double result_number(const Result *result, const char *path) {
    const json_t *value = json_at(result->fields, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double result_reference_frequency_hz(const Result *result) {
    return result_number(result, WAVEFORM_ARGUMENTS "/reference_frequency");
}

static bool ends_with(const char *path, const char *ending) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ending);
}

/* A label may hold colons itself, as C01:IMRPhenomXPHM does. */
static char *split_label(const char *source, const char **label) {
    const char *colon = g_file_test(source, G_FILE_TEST_EXISTS) ? NULL : strchr(source, ':');
    for (; colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *path = g_strndup(source, colon - source);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            *label = colon + 1;
            return g_steal_pointer(&path);
        }
    }
    return g_strdup(source);
}

static bool read_any(const char *path, const char *label, Result *result, ChorusError *error) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        (ends_with(path, ".hdf5") || ends_with(path, ".h5") || is_hdf5(path))) {
        return result_from_hdf5(path, label, result, error);
    }
    if (ends_with(path, ".json") || ends_with(path, ".json.gz")) {
        return result_from_json(path, label, result, error);
    }
    if (label) {
        return bad_input(error, "%s: this is not a PESummary file, so it takes no label", path);
    }
    result->fields = json_object();
    result->posterior = table_read(path, error);
    return result->posterior;
}

/* Nested samples, taken as equally likely, would give a wrong answer without a sign of it. */
static bool check_unweighted(Table *table, ChorusError *error) {
    static const char *const NAMES[] = {"weight", "weights", "log_weight", "log_weights",
                                        "ln_weight"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        const double *weights = table_numbers(table, NAMES[i], &(ChorusError){0});
        for (int row = 1; weights && row < table_row_count(table); row++) {
            if (weights[row] != weights[0]) {
                return bad_input(error,
                                 "%s: the column %s varies, but samples must be equally weighted; "
                                 "resample them first",
                                 table_source(table), NAMES[i]);
            }
        }
    }
    return true;
}

bool result_read(const char *source, Result *result, ChorusError *error) {
    const char *label = NULL;
    g_autofree char *path = split_label(source, &label);
    *result = (Result){0};
    return read_any(path, label, result, error) && check_unweighted(result->posterior, error) &&
           (table_row_count(result->posterior) > 0 ||
            bad_input(error, "%s: there are no samples", table_source(result->posterior)));
}

bool result_path_check(const char *path, ChorusError *error) {
    return ends_with(path, ".hdf5") || ends_with(path, ".h5") || ends_with(path, ".json") ||
           bad_input(error, "%s: the name of a result must end in .hdf5, .h5 or .json", path);
}

bool result_write(const Result *result, const char *path, ChorusError *error) {
    g_autoptr(GBytes) bytes =
        ends_with(path, ".json") ? result_as_json(result, error) : result_as_hdf5(result, error);
    if (!bytes) {
        return error_within(error, "%s", path);
    }
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                               &cause) ||
           failure(error, "%s: %s", path, cause->message);
}

const char *result_model_name(const Result *result) {
    return json_string_value(json_at(result->fields, WAVEFORM_ARGUMENTS "/waveform_approximant"));
}

Table *result_injection(const Result *result) {
    json_t *values = json_at(result->fields, "injection_parameters");
    if (!json_object_size(values)) {
        values = json_at(result->fields, "meta_data/injection_parameters");
    }
    g_autofree char *source = g_strconcat(table_source(result->posterior), ": the injection", NULL);
    g_autoptr(Table) table = table_create(source, 1);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(values, key, value) {
        if (json_is_number(value)) {
            table_set_numbers(table, key, &(double){json_number_value(value)});
        }
    }
    return table_column_count(table) ? g_steal_pointer(&table) : NULL;
}

Prior *result_prior(const Result *result, ChorusError *error) {
    json_t *priors = json_at(result->fields, "priors");
    if (!json_object_size(priors)) {
        bad_input(error, "%s holds no prior", table_source(result->posterior));
        return NULL;
    }
    g_autofree char *text = prior_json_as_text(priors);
    Prior *prior = prior_read(&(PriorSettings){.dictionary = text, .is_stored = true}, error);
    if (!prior) {
        error_within(error, "%s: priors", table_source(result->posterior));
    }
    return prior;
}
