#include "io/result/combined.h"

#include <math.h>
#include <string.h>

#include "io/prior/json.h"
#include "judging/summary.h"

/* Leaves out a column that an input lacks or holds as text. */
static void gather_numbers(const Result *inputs, int count, const Combination *combination,
                           const char *name, Table *table) {
    g_autofree double *picked = g_new(double, combination->count);
    for (int i = 0, first = 0; i < count; first += combination->pick_counts[i++]) {
        if (!table_numbers_at(inputs[i].posterior, name, &combination->rows[first],
                              combination->pick_counts[i], &picked[first])) {
            return;
        }
    }
    double *column = table_new_numbers(table, name);
    for (int row = 0; row < combination->count; row++) {
        column[row] = picked[combination->order[row]];
    }
}

/* An input that may mix models names each row's. */
static void gather_models(const Result *inputs, const char *const *models, int count,
                          const Combination *combination, Table *table) {
    g_autofree const char **picked = g_new(const char *, combination->count);
    for (int i = 0, n = 0; i < count; i++) {
        const bool mixes = !result_model_name(&inputs[i]) || strchr(models[i], ',');
        const char *const *stored =
            mixes ? table_texts(inputs[i].posterior, "waveform_approximant") : NULL;
        for (const int end = n + combination->pick_counts[i]; n < end; n++) {
            picked[n] = stored ? stored[combination->rows[n]] : models[i];
        }
    }
    g_autofree const char **column = g_new(const char *, combination->count);
    for (int row = 0; row < combination->count; row++) {
        column[row] = picked[combination->order[row]];
    }
    table_set_texts(table, "waveform_approximant", column);
}

/* Inputs may describe the binary by different columns. */
static void level_parameters(Result *inputs, int count) {
    for (Quantity quantity = 0; (int)quantity < PARAMETER_COUNT; quantity++) {
        bool any = false;
        for (int i = 0; i < count; i++) {
            any |= table_has(inputs[i].posterior, quantity_name(quantity));
        }
        for (int i = 0; i < count && (any || quantity_info(quantity)->part == PART_MASSES); i++) {
            result_offers(&inputs[i], quantity_name(quantity));
        }
    }
}

static Table *gather(Result *inputs, const char *const *models, int count,
                     const Combination *combination, const char *path) {
    level_parameters(inputs, count);
    Table *table = table_create(path, combination->count);
    for (int i = 0; i < table_column_count(inputs[0].posterior); i++) {
        const char *name = table_column_name(inputs[0].posterior, i);
        /* HDF5 would read these as paths. */
        if (*name && !strchr(name, '/') && strcmp(name, ".") != 0 &&
            g_utf8_validate(name, -1, NULL)) {
            gather_numbers(inputs, count, combination, name, table);
        }
    }
    gather_models(inputs, models, count, combination, table);
    return table;
}

/* Only plain values are carried over, since bilby imports whatever class an entry names. */
static json_t *plain_entries(json_t *object) {
    json_t *plain = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const bool is_plain =
            json_is_number(value) || json_is_string(value) || json_is_boolean(value);
        if (is_plain && g_ascii_isalpha(*key) && !strchr(key, '/')) {
            json_object_set(plain, key, value);
        }
    }
    return plain;
}

static json_t *likelihood_fields(const Result *source, const char *const *models, int count) {
    json_t *fields = plain_entries(json_at(source->fields, "meta_data/likelihood"));
    json_t *detectors = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_at(source->fields, "meta_data/likelihood/interferometers"), key,
                        value) {
        json_object_set_new(detectors, key, plain_entries(value));
    }
    json_object_set_new(fields, "interferometers", detectors);
    json_t *arguments = json_object();
    json_object_set_new(arguments, "reference_frequency",
                        json_real(result_reference_frequency_hz(source)));
    json_object_set(arguments, "minimum_frequency",
                    json_at(source->fields, WAVEFORM_ARGUMENTS "/minimum_frequency"));
    set_model_names(arguments, models, count);
    json_object_set_new(fields, "waveform_arguments", arguments);
    return fields;
}

static json_t *own_fields(Result *inputs, const char *const *models, int count, Weighting weighting,
                          const Combination *combination) {
    json_t *sources = json_array();
    json_t *shares = json_object();
    bool converged = true;
    for (int i = 0; i < count; i++) {
        json_array_append_new(sources, json_text(table_source(inputs[i].posterior)));
        converged &= !json_is_false(json_at(inputs[i].fields, "meta_data/chorus/converged"));
        json_t *share = json_pack("{so sf}", "model", json_text(models[i]), "posterior_probability",
                                  combination->probability[i]);
        if (weighting == CHOSEN_PRIOR) {
            json_set_number(share, "mean_prior_weight", combination->mean_prior_weight[i]);
        }
        g_autofree char *key = g_strdup_printf("%d", i + 1);
        json_object_set_new(shares, key, share);
    }
    return json_pack("{ss so so sb sf sf s{ss}}", "weighting", weighting_name(weighting), "sources",
                     sources, "shares", shares, "converged", converged, "effective_samples",
                     combination->effective_samples, "share_outside_fits",
                     combination->share_outside_fits, "versions", "chorus", CHORUS_VERSION);
}

/* bilby's own JSON is kept as it is. PESummary's calls are read and written anew. */
static json_t *prior_fields(const Result *source) {
    json_t *stored = json_at(source->fields, "priors");
    if (json_object_get(stored, "__prior_dict__")) {
        return json_incref(stored);
    }
    Prior *prior = result_prior(source, &(ChorusError){0});
    json_t *priors = prior ? prior_as_json(prior) : json_object();
    if (!json_object_get(stored, quantity_name(GEOCENT_TIME))) {
        json_object_del(priors, quantity_name(GEOCENT_TIME));
    }
    prior_free(prior);
    return priors;
}

bool combined_result(Result *inputs, const char *const *models, int count, Weighting weighting,
                     const Combination *combination, const char *path, Result *result,
                     ChorusError *error) {
    const Result *source = inputs; /* of the settings: the first that has any */
    while (source < inputs + count - 1 && !json_object_size(source->fields)) {
        source++;
    }
    g_autofree char *label = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    *strrchr(label, '.') = '\0';
    if (g_str_has_suffix(label, "_result")) {
        *strrchr(label, '_') = '\0';
    }
    result->posterior = gather(inputs, models, count, combination, path);
    result->fields = result_fields_create(label, folder, prior_fields(source));
    json_auto_t *injection = plain_entries(json_at(source->fields, "injection_parameters"));
    json_object_update_new(result->fields,
                           json_pack("{sO s{so so}}", "injection_parameters",
                                     json_object_size(injection) ? injection : json_null(),
                                     "meta_data", "likelihood",
                                     likelihood_fields(source, models, count), "chorus",
                                     own_fields(inputs, models, count, weighting, combination)));
    result_set_evidence(result->fields, combination->log_bayes_factor,
                        combination->log_evidence_error,
                        result_number(source, "log_noise_evidence"));
    if (table_column_count(result->posterior) == 1) {
        return bad_input(error, "the samples have no parameter in common");
    }
    return result_derive_all(result, error);
}
