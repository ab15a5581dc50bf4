#include "io/config/models.h"

#include <math.h>
#include <string.h>

#include "io/data/simulation_file.h"
#include "model/simulation/waveform.h"

static const char SIMULATION_ENTRY[] = "numerical_relativity_file";
static const char SHARED[] = "waveform-arguments-dict";
static const char INJECTED[] = "injection-waveform-arguments";

/* Which models an argument was written for. */
typedef enum { FOR_ALL, FOR_THIS_MODEL } Scope;

static bool read_mode(const Literal *pair, ModelSettings *settings, ChorusError *error) {
    const bool is_pair = pair->kind == LITERAL_LIST && pair->count == 2;
    const double l = is_pair ? value_number(&pair->items[0]) : NAN;
    const double m = is_pair ? value_number(&pair->items[1]) : NAN;
    if (!(l == rint(l) && m == rint(m) && l >= 2 && l <= 8 && fabs(m) <= l)) {
        return bad_input(error, "expected a mode [l, m] with l from 2 to 8, not `%.40s`",
                         pair->source);
    }
    if (settings->mode_count == MAX_LISTED_MODES) {
        return bad_input(error, "there are more than %d modes", MAX_LISTED_MODES);
    }
    settings->modes[settings->mode_count++] = (Mode){(int)l, (int)m};
    return true;
}

static bool read_modes(const Literal *list, ModelSettings *settings, ChorusError *error) {
    settings->mode_count = 0;
    if (value_is_unset(list)) {
        return true;
    }
    if (list->kind != LITERAL_LIST || list->items[0].kind != LITERAL_LIST) {
        return read_mode(list, settings, error);
    }
    for (int i = 0; i < list->count; i++) {
        if (!read_mode(&list->items[i], settings, error)) {
            return false;
        }
    }
    return true;
}

static bool is_read_by(const Key *key, const char *model) {
    g_auto(GStrv) families = g_strsplit(key->choices, " ", -1);
    for (char **family = families; *family; family++) {
        if (g_ascii_strncasecmp(model, *family, strlen(*family)) == 0) {
            return true;
        }
    }
    return false;
}

static bool set_argument(ModelSettings *settings, const char *name, double value,
                         ChorusError *error) {
    int i = 0;
    while (i < settings->argument_count && strcmp(settings->arguments[i].name, name) != 0) {
        i++;
    }
    if (i == MAX_MODEL_ARGUMENTS) {
        return bad_input(error, "a model takes at most %d arguments", MAX_MODEL_ARGUMENTS);
    }
    settings->argument_count = MAX(settings->argument_count, i + 1);
    g_strlcpy(settings->arguments[i].name, name, sizeof settings->arguments[i].name);
    settings->arguments[i].value = value;
    return true;
}

static bool apply(const Key *key, const Literal *value, Scope scope, ModelSettings *settings,
                  ChorusError *error) {
    const char *name = key->name;
    if (strcmp(name, "mode_array") == 0) {
        return read_modes(value, settings, error);
    }
    if (key->kind != HONOURED || value_is_unset(value) || strcmp(name, SIMULATION_ENTRY) == 0) {
        return true;
    }
    if (key->choices && is_read_by(key, settings->name)) {
        return set_argument(settings, name, value_number(value), error);
    }
    if (strcmp(name, "minimum_frequency") == 0) {
        settings->start_frequency_hz = value_number(value);
    } else if (strcmp(name, "maximum_frequency") == 0) {
        settings->maximum_frequency_hz = value_number(value);
    } else if (scope == FOR_THIS_MODEL) {
        return bad_input(error, "it cannot be set for %s alone", settings->name);
    } else if (strcmp(name, "reference_frequency") == 0) {
        settings->reference_frequency_hz = value_number(value);
    }
    return true;
}

static bool is_for_one_model(const Literal *entry) {
    ChorusError unknown;
    return entry->kind == LITERAL_DICT && !key_find(WAVEFORM_KEYS, entry->key, &unknown);
}

static bool apply_all(const Literal *dictionary, Scope scope, ModelSettings *settings,
                      ChorusError *error) {
    for (int i = 0; !value_is_unset(dictionary) && i < dictionary->count; i++) {
        const Literal *entry = &dictionary->items[i];
        if (scope == FOR_ALL && is_for_one_model(entry)) {
            continue;
        }
        const Key *key = key_find(WAVEFORM_KEYS, entry->key, error);
        if (!key) {
            return false;
        }
        if (!value_check(key, entry, error) || !apply(key, entry, scope, settings, error)) {
            return error_within(error, "%s", key->name);
        }
    }
    return true;
}

/* The entries for every model, and over them those for this one. */
static bool apply_key(const Config *config, const char *key, const Segment *segment,
                      ModelSettings *settings, ChorusError *error) {
    const Literal *dictionary = config_value(config, key);
    if (!apply_all(dictionary, FOR_ALL, settings, error) ||
        !apply_all(literal_find(dictionary, settings->name), FOR_THIS_MODEL, settings, error)) {
        return config_blame(config, key, error);
    }
    const double top_hz = segment->model_band.maximum_hz;
    if (settings->maximum_frequency_hz < top_hz || settings->start_frequency_hz >= top_hz) {
        return config_refuse(
            config, key, error, "%s would run from %g to %g Hz, but the band ends at %g Hz",
            settings->name, settings->start_frequency_hz, settings->maximum_frequency_hz, top_hz);
    }
    settings->maximum_frequency_hz = MIN(settings->maximum_frequency_hz, segment->rate_hz / 2);
    return true;
}

static bool read_model(const Config *config, const Segment *segment, const char *name,
                       ModelSettings *settings, ChorusError *error) {
    *settings = (ModelSettings){
        .duration_s = segment->duration_s,
        .start_frequency_hz = segment->model_band.minimum_hz,
        .maximum_frequency_hz = segment->model_band.maximum_hz,
        .reference_frequency_hz = config_number(config, "reference-frequency"),
    };
    g_strlcpy(settings->name, name, sizeof settings->name);
    if (!read_modes(config_value(config, "mode-array"), settings, error)) {
        return config_blame(config, "mode-array", error);
    }
    return apply_key(config, SHARED, segment, settings, error);
}

/* A dictionary may be for a model that this run leaves out, but not for a misspelt one. */
static bool check_model_names(const Config *config, const char *key, const Segment *segment,
                              ChorusError *error) {
    const Literal *dictionary = config_value(config, key);
    for (int i = 0; !value_is_unset(dictionary) && i < dictionary->count; i++) {
        const Literal *entry = &dictionary->items[i];
        if (!is_for_one_model(entry)) {
            continue;
        }
        ModelSettings settings;
        bool aligned = false;
        if (!read_model(config, segment, entry->key, &settings, error)) {
            return false;
        }
        if (!model_check(&settings, false, &aligned, error)) {
            return config_blame(config, key, error);
        }
    }
    return true;
}

bool models_read(const Config *config, const Segment *segment, Analysis *analysis,
                 ChorusError *error) {
    static const char KEY[] = "waveform-approximant";
    g_auto(GStrv) names = value_words(config_value(config, KEY));
    const int count = (int)g_strv_length(names);
    if (count < 1 || count > MAX_MODELS) {
        return config_refuse(config, KEY, error, "name from 1 to %d models", MAX_MODELS);
    }
    for (int i = 0; i < count; i++) {
        if (name_among(names[i], (const char *const *)names + i + 1)) {
            return config_refuse(config, KEY, error, "%s is named twice", names[i]);
        }
        if (!read_model(config, segment, names[i], &analysis->models[i], error)) {
            return false;
        }
    }
    analysis->model_count = count;
    analysis->reference_frequency_hz = analysis->models[0].reference_frequency_hz;
    return check_model_names(config, SHARED, segment, error);
}

bool injection_model_read(const Config *config, const Segment *segment, const Analysis *analysis,
                          ModelSettings *settings, ChorusError *error) {
    static const char KEY[] = "injection-waveform-approximant";
    const char *name = config_text(config, KEY);
    if (!name && analysis->model_count > 1) {
        return config_refuse(config, KEY, error,
                             "the analysis has several models: name the one to inject");
    }
    return read_model(config, segment, name ? name : analysis->models[0].name, settings, error) &&
           apply_key(config, INJECTED, segment, settings, error) &&
           check_model_names(config, INJECTED, segment, error);
}

/* The file that a dictionary names for that model, or for all. NULL if it names none. */
static const char *simulation_in(const Config *config, const char *key, const char *model) {
    const Literal *for_model = config_entry(config, key, model);
    const Literal *own = for_model ? literal_find(for_model, SIMULATION_ENTRY) : NULL;
    const Literal *entry = value_is_unset(own) ? config_entry(config, key, SIMULATION_ENTRY) : own;
    return entry ? entry->text : NULL;
}

bool simulation_load(Config *config, bool is_injected, bool open_files, ModelSettings *settings,
                     Simulation **simulation, ChorusError *error) {
    if (!model_is_simulation(settings)) {
        return true;
    }
    const char *key = INJECTED;
    const char *path = is_injected ? simulation_in(config, key, settings->name) : NULL;
    if (!path) {
        key = SHARED;
        path = simulation_in(config, key, settings->name);
    }
    if (!path) {
        key = "numerical-relativity-file";
        path = config_text(config, key);
    }
    if (!path) {
        return config_refuse(config, key, error, "%s needs it", settings->name);
    }
    if (!open_files) {
        return true;
    }
    g_checksum_update(config_content(config), (const guchar *)path, -1);
    settings->simulation = *simulation = simulation_read(path, config_content(config), error);
    return *simulation || config_blame(config, key, error);
}

bool model_check(const ModelSettings *settings, bool open_files, bool *aligned_spins_only,
                 ChorusError *error) {
    if (!open_files && model_is_simulation(settings)) {
        return true;
    }
    Model *model = model_create(settings, error);
    if (!model) {
        return false;
    }
    *aligned_spins_only = model->kind->aligned_spins_only;
    model_free(model);
    return true;
}

bool check_spins_aligned(const char *model, const Parameters *parameters, ChorusError *error) {
    const double in_plane = fabs(parameters->a_1 * sin(parameters->tilt_1)) +
                            fabs(parameters->a_2 * sin(parameters->tilt_2));
    return in_plane < 1e-12 ||
           bad_input(error, "%s takes only aligned spins: give chi_1 and chi_2", model);
}
