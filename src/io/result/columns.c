/* The columns of a result, stored or derived. */
#include "io/result/result.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/suggest.h"
#include "io/prior/class.h"
#include "io/prior/json.h"

/* That of the distance prior, or else bilby's default. */
static Cosmology *stored_cosmology(const Result *result, ChorusError *error) {
    g_autofree char *text = prior_json_as_text(json_at(result->fields, "priors"));
    g_autoptr(Literal) entries = literal_parse(text, error);
    const Literal *distance = entries ? literal_find(entries, "luminosity_distance") : NULL;
    Universe universe = {0};
    return entries && universe_named(NULL, &universe, error) &&
                   (!distance || universe_from_literal(distance, &universe, error))
               ? cosmology_create(&universe, error)
               : NULL;
}

/* Fills a column for each of the wanted quantities. One that does not follow holds a NaN. */
static double *derived_columns(Result *result, const Quantity *wanted, int count,
                               ChorusError *error) {
    const size_t rows = table_row_count(result->posterior);
    const double frequency_hz = result_reference_frequency_hz(result);
    Cosmology *cosmology = stored_cosmology(result, error);
    if (!cosmology) {
        error_within(error, "%s: priors", table_source(result->posterior));
        return NULL;
    }
    g_autofree Parameters *parameters =
        table_known_parameters(result->posterior, frequency_hz, cosmology, error);
    double *columns = parameters ? g_new(double, count *rows) : NULL;
    for (size_t row = 0; parameters && row < rows; row++) {
        if (count == 1) {
            columns[row] = quantity_derived(*wanted, &parameters[row], frequency_hz, cosmology);
            continue;
        }
        const Point point = point_from_parameters(&parameters[row], frequency_hz, cosmology);
        for (int i = 0; i < count; i++) {
            columns[i * rows + row] = point.value[wanted[i]];
        }
    }
    cosmology_free(cosmology);
    return columns;
}

/* Stores each of the quantities from `first` to `last` that is missing and can be derived. */
static bool derive(Result *result, Quantity first, Quantity last, ChorusError *error) {
    Table *table = result->posterior;
    Quantity wanted[QUANTITY_COUNT];
    int count = 0;
    for (Quantity quantity = first; quantity <= last && quantity < QUANTITY_COUNT; quantity++) {
        wanted[count] = quantity;
        count += !table_has(table, quantity_name(quantity));
    }
    if (count == 0) {
        return true;
    }
    const size_t rows = table_row_count(table);
    g_autofree double *columns = derived_columns(result, wanted, count, error);
    for (int i = 0; columns && i < count; i++) {
        if (!isnan(gsl_stats_max(&columns[i * rows], 1, rows))) {
            table_set_numbers(table, quantity_name(wanted[i]), &columns[i * rows]);
        }
    }
    return columns;
}

bool result_derive_all(Result *result, ChorusError *error) {
    return derive(result, 0, QUANTITY_COUNT - 1, error);
}

bool result_offers(Result *result, const char *name) {
    derive(result, quantity_named(name), quantity_named(name), &(ChorusError){0});
    return table_has(result->posterior, name);
}

static bool refuse_column(const Table *table, const char *name, ChorusError *error) {
    if (quantity_named(name) != QUANTITY_COUNT) {
        return bad_input(error, "%s: no column gives %s, and it does not follow from the others",
                         table_source(table), name);
    }
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < table_column_count(table); i++) {
        suggestion_offer(&suggestion, table_column_name(table, i));
    }
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        suggestion_offer(&suggestion, quantity_name(quantity));
    }
    return bad_input(error, "%s: unknown parameter %s; the nearest is %s", table_source(table),
                     name, suggestion.nearest);
}

const double *result_column(Result *result, const char *name, ChorusError *error) {
    Table *table = result->posterior;
    const Quantity quantity = quantity_named(name);
    if (!derive(result, quantity, quantity, error)) {
        return NULL;
    }
    if (!table_has(table, name)) {
        refuse_column(table, name, error);
        return NULL;
    }
    const double *values = table_numbers(table, name, error);
    for (int row = 0; values && row < table_row_count(table); row++) {
        if (!isfinite(values[row])) {
            bad_input(error, "%s is %g", name, values[row]);
            table_error_at(table, row, error);
            return NULL;
        }
    }
    return values;
}
