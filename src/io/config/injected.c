#include "io/config/injected.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/names.h"
#include "io/prior/frame.h"
#include "io/table/table.h"
#include "io/text/text.h"

/* bilby lets the configuration's own keys override these. */
static const char *const OVERRIDDEN[] = {"reference_frequency", "minimum_frequency",
                                         "maximum_frequency", "waveform_approximant", NULL};
static const char *const NOT_MODELLED[] = {"lambda_1",           "lambda_2",     "lambda_tilde",
                                           "delta_lambda_tilde", "eccentricity", NULL};

bool injection_wanted(const Config *config, bool *wanted, ChorusError *error) {
    const bool has_dict = config_has(config, "injection-dict");
    const bool has_file = config_has(config, "injection-file");
    *wanted = has_dict || has_file;
    if (has_dict && has_file) {
        return config_refuse(config, "injection-file", error, "injection-dict is set as well");
    }
    return *wanted || !config_flag(config, "injection") ||
           config_refuse(config, "injection", error, "it needs injection-dict or injection-file");
}

const char *injection_key(const Config *config) {
    return config_has(config, "injection-dict") ? "injection-dict" : "injection-file";
}

static bool is_calibration_error(const char *name) {
    return g_regex_match_simple("^recalib.[A-Z]1.(amplitude|phase)", name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Whether bilby would let a value of that name change the signal. A file may hold others. */
static bool bears_on_signal(const Config *config, const char *name) {
    return quantity_named(name) != QUANTITY_COUNT || name_among(name, NOT_MODELLED) ||
           is_time_key(name, &(TimeReference){0}) ||
           (is_calibration_error(name) && config_has(config, "calibration-model"));
}

/* Puts such a value in the table of one row. */
static bool keep(Table *row, const char *name, double value, ChorusError *error) {
    if (name_among(name, NOT_MODELLED)) {
        return value == 0 || bad_input(error, "%s is not modelled, so it can only be 0", name);
    }
    if (is_calibration_error(name)) {
        return value == 0 ||
               bad_input(error, "a signal is injected with exact calibration, so %s can only be 0",
                         name);
    }
    table_set_numbers(row, name, &value);
    return isfinite(value) || bad_input(error, "%s is not a finite number", name);
}

static bool read_dict(const Config *config, Table *row, ChorusError *error) {
    const Literal *dictionary = config_value(config, "injection-dict");
    for (int i = 0; i < dictionary->count; i++) {
        const Literal *entry = &dictionary->items[i];
        if (name_among(entry->key, OVERRIDDEN)) {
            continue;
        }
        if (!bears_on_signal(config, entry->key)) {
            return bad_input(error, "unknown parameter %.80s; the nearest known one is %s",
                             entry->key, nearest_quantity_name(entry->key));
        }
        if (!keep(row, entry->key, value_number(entry), error)) {
            return false;
        }
    }
    return true;
}

static bool choose_row(const Config *config, int row_count, int *row, ChorusError *error) {
    g_auto(GStrv) numbers = value_words(config_value(config, "injection-numbers"));
    guint64 number = 0;
    const bool is_chosen =
        numbers[0]
            ? !numbers[1] && g_ascii_string_to_unsigned(numbers[0], 10, 0, INT_MAX, &number, NULL)
            : row_count == 1;
    *row = (int)number;
    return (is_chosen && *row < row_count) ||
           bad_input(error,
                     "it has %d rows, and a run takes one: injection-numbers must give its "
                     "number, counting from 0",
                     row_count);
}

static bool read_table(const Config *config, const char *path, Table *row, ChorusError *error) {
    Table *table = table_read(path, error);
    int chosen = 0;
    bool done = table && (choose_row(config, table_row_count(table), &chosen, error) ||
                          error_within(error, "%s", path));
    for (int i = 0; done && i < table_column_count(table); i++) {
        const char *name = table_column_name(table, i);
        if (bears_on_signal(config, name)) {
            const double *values = table_numbers(table, name, error);
            done = values &&
                   (keep(row, name, values[chosen], error) || table_error_at(table, chosen, error));
        }
    }
    table_free(table);
    return done;
}

/* bilby_pipe's form: {"injections": {"content": {name: [values]}}}. The lists, and the level
 * "content", may be left out. */
static bool read_json_columns(const Config *config, json_t *root, Table *row, ChorusError *error) {
    json_t *columns = json_object_get(root, "injections");
    columns = json_object_get(columns, "content") ? json_object_get(columns, "content") : columns;
    const json_t *first = json_object_iter_value(json_object_iter(columns));
    if (!first) {
        return bad_input(error, "it has no object \"injections\" of parameters");
    }
    int chosen = 0;
    if (!choose_row(config, json_is_array(first) ? (int)json_array_size(first) : 1, &chosen,
                    error)) {
        return false;
    }
    const char *name = NULL;
    json_t *column = NULL;
    json_object_foreach(columns, name, column) {
        const json_t *cell = json_is_array(column) ? json_array_get(column, chosen) : column;
        if (bears_on_signal(config, name) &&
            !keep(row, name, json_is_number(cell) ? json_number_value(cell) : NAN, error)) {
            return false;
        }
    }
    return true;
}

static bool read_json(const Config *config, const char *path, Table *row, ChorusError *error) {
    g_autofree char *text = text_read(path, MAX_TABLE_MIB, error);
    if (!text) {
        return false;
    }
    json_error_t syntax;
    json_auto_t *root = json_loads(text, 0, &syntax);
    if (!root) {
        return bad_input(error, "%s, line %d: %s", path, syntax.line, syntax.text);
    }
    return read_json_columns(config, root, row, error) || error_within(error, "%s", path);
}

static bool read_row(const Config *config, Table *row, ChorusError *error) {
    const char *path = config_text(config, "injection-file");
    if (!path) {
        return read_dict(config, row, error);
    }
    const bool is_json =
        g_regex_match_simple("\\.json(\\.gz)?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return is_json ? read_json(config, path, row, error) : read_table(config, path, row, error);
}

/* A signal with no time arrives at the trigger. */
static bool settle_time(const Segment *segment, Table *row, ChorusError *error) {
    if (table_has(row, "geocent_time")) {
        return true;
    }
    for (int i = 0; i < table_column_count(row); i++) {
        const char *name = table_column_name(row, i);
        if (is_time_key(name, &(TimeReference){0})) {
            return bad_input(error, "%s does not place a signal: give geocent_time", name);
        }
    }
    table_set_numbers(row, "geocent_time", &segment->trigger_time);
    return true;
}

static bool convert_row(const Config *config, const Segment *segment, const ModelSettings *model,
                        Table *row, Parameters *parameters, ChorusError *error) {
    Cosmology *cosmology = cosmology_named(config_text(config, "cosmology"), error);
    g_autofree Parameters *converted =
        cosmology ? table_parameters_for(row, PART_PLACE, model, cosmology, error) : NULL;
    cosmology_free(cosmology);
    if (!converted) {
        return false;
    }
    *parameters = *converted;
    return segment_holds(segment, parameters->geocent_time) ||
           bad_input(error, "geocent_time %.3f is outside the segment, GPS %.3f to %.3f",
                     parameters->geocent_time, segment->start_time,
                     segment->start_time + segment->duration_s);
}

bool injection_read(const Config *config, const Segment *segment, const ModelSettings *model,
                    Parameters *parameters, ChorusError *error) {
    Table *row = table_create("the injection", 1);
    const bool done = read_row(config, row, error) && settle_time(segment, row, error) &&
                      convert_row(config, segment, model, row, parameters, error);
    table_free(row);
    return done || config_blame(config, injection_key(config), error);
}
