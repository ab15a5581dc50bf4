#include "io/accuracy/measurements.h"

#include <math.h>
#include <string.h>

#include "base/names.h"
#include "io/table/table.h"

/* The fits' variables are the same at any. */
static const double REFERENCE_FREQUENCY_HZ = 20;

static bool agree(const Table *table, int row, const char *column, char **known,
                  ChorusError *error) {
    const char *text = table_text(table, column, row);
    if (text && !*known) {
        *known = g_utf8_make_valid(text, -1);
    }
    return !text || same_name(text, *known) ||
           bad_input(error, "%s is %s, but %s before: weights compare models only on equal terms",
                     column, text, *known);
}

static GArray *list_for(Survey *survey, const char *model, bool verifies, ChorusError *error) {
    for (int m = 0; m < survey->count; m++) {
        if (same_name(survey->models[m], model)) {
            return verifies ? survey->verification[m] : survey->training[m];
        }
    }
    if (verifies) {
        bad_input(error, "no training table has the model %s", model);
    } else if (survey->count == MAX_FITS) {
        bad_input(error, "a file holds fits for at most %d models", MAX_FITS);
    } else if (!*model || strlen(model) >= sizeof(((Fit *)0)->model) || !g_str_is_ascii(model)) {
        bad_input(error, "`%.80s` is no model's name", model);
    } else {
        const int m = survey->count++;
        survey->models[m] = g_strdup(model);
        survey->training[m] = g_array_new(FALSE, FALSE, sizeof(Measurement));
        survey->verification[m] = g_array_new(FALSE, FALSE, sizeof(Measurement));
        return survey->training[m];
    }
    return NULL;
}

static bool add_measurement(GArray *list, const Parameters *parameters, double mismatch,
                            double deviation, ChorusError *error) {
    if (!(mismatch > 0 && mismatch < 1)) {
        return bad_input(error, "a mismatch must lie between 0 and 1, and this is %g", mismatch);
    }
    Binary binary;
    View view;
    binary_from_parameters(parameters, REFERENCE_FREQUENCY_HZ, &binary, &view);
    const Measurement measurement = {
        fit_point(&binary), log10(mismatch),
        deviation < mismatch ? log10((mismatch + deviation) / (mismatch - deviation)) : NAN};
    g_array_append_val(list, measurement);
    return true;
}

typedef struct {
    Survey *survey;
    Table *table;
    const Parameters *points;
    bool verifies;
} Reading;

/* The column `mismatch` may have its errors and its models beside it. */
static bool read_column(const Reading *reading, const char *column, const char *model,
                        ChorusError *error) {
    Survey *survey = reading->survey;
    Table *table = reading->table;
    const bool is_plain = same_name(column, "mismatch");
    const bool has_errors = is_plain && table_has(table, "mismatch_std");
    const double *values = table_numbers(table, column, error);
    const double *errors = has_errors ? table_numbers(table, "mismatch_std", error) : NULL;
    if (!values || (has_errors && !errors)) {
        return false;
    }
    for (int row = 0; row < table_row_count(table); row++) {
        const char *named = is_plain ? table_text(table, "model", row) : NULL;
        GArray *list = list_for(survey, named ? named : model, reading->verifies, error);
        survey->unmeasured_rows += isnan(values[row]) != 0;
        if (!list || !agree(table, row, "reference", &survey->reference, error) ||
            !agree(table, row, "noise_curve", &survey->noise_curve, error) ||
            !(isnan(values[row]) || add_measurement(list, &reading->points[row], values[row],
                                                    errors ? errors[row] : NAN, error))) {
            return table_error_at(table, row, error);
        }
    }
    return true;
}

bool survey_read(Survey *survey, const char *path, const char *unnamed, bool verifies,
                 ChorusError *error) {
    static const char PREFIX[] = "mismatch_";
    g_autoptr(Table) table = table_read(path, error);
    g_autofree Parameters *points =
        table ? table_parameters(table, PART_SPINS, REFERENCE_FREQUENCY_HZ, NULL, error) : NULL;
    if (!points) {
        return false;
    }
    if (table_row_count(table) == 0) {
        return bad_input(error, "%s: it has no rows", table_source(table));
    }
    const Reading reading = {survey, table, points, verifies};
    bool found = false;
    for (int i = 0; !table_has(table, "mismatch") && i < table_column_count(table); i++) {
        const char *column = table_column_name(table, i);
        if (g_ascii_strncasecmp(column, PREFIX, strlen(PREFIX)) == 0 &&
            !same_name(column, "mismatch_std")) {
            found = true;
            if (!read_column(&reading, column, column + strlen(PREFIX), error)) {
                return false;
            }
        }
    }
    return found || read_column(&reading, "mismatch", unnamed, error);
}

void survey_clear(Survey *survey) {
    for (int m = 0; m < survey->count; m++) {
        g_free(survey->models[m]);
        g_array_unref(survey->training[m]);
        g_array_unref(survey->verification[m]);
    }
    g_free(survey->reference);
    g_free(survey->noise_curve);
}
