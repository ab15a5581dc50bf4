#include "io/campaign/cells.h"

#include <string.h>

#include "base/names.h"
#include "io/campaign/overrides.h"
#include "io/text/number.h"
#include "model/simulation/simulation.h"

/* The keys that a column may set for its row. */
static const char *const ROW_KEYS[] = {
    SIMULATION_KEY, MODEL_KEY,           "injection-waveform-arguments", "trigger-time",
    "duration",     "minimum-frequency", "reference-frequency",          NULL};

/* The key that a column is named for, perhaps in words or with a unit, or else its own name. */
static const char *meaning_of(const Table *points, int column) {
    const char *typed = table_column_name(points, column);
    g_autofree char *name = g_strchomp(g_strndup(typed, strcspn(typed, "([")));
    g_strdelimit(name, " ", '-');
    for (const char *const *key = ROW_KEYS; *key; key++) {
        if (same_name(name, *key)) {
            return *key;
        }
    }
    return typed;
}

/* The number of columns if there is none. */
static int first_column(const Table *points, const char *name) {
    int column = 0;
    while (column < table_column_count(points) && !same_name(meaning_of(points, column), name)) {
        column++;
    }
    return column;
}

bool has_key_column(const Table *points, const char *key) {
    return first_column(points, key) < table_column_count(points);
}

bool check_columns(const Table *points, ChorusError *error) {
    for (int column = 0; column < table_column_count(points); column++) {
        const char *name = meaning_of(points, column);
        const bool is_read = quantity_named(name) != QUANTITY_COUNT || same_name(name, "name") ||
                             name_among(name, ROW_KEYS);
        if (is_read && first_column(points, name) < column) {
            return bad_input(error, "%s: more than one column is named %s", table_source(points),
                             name);
        }
    }
    return true;
}

Table *row_cells(const Table *points, int row) {
    g_autoptr(Table) typed = table_of_rows(points, row, 1);
    Table *cells = table_create(table_source(points), 1);
    for (int column = 0; column < table_column_count(typed); column++) {
        const char *name = table_column_name(typed, column);
        const char *text = table_text(typed, name, 0);
        /* Only the table knows whether its commas are decimal ones. */
        const double *number =
            !text || strchr(text, ',') ? table_numbers(typed, name, &(ChorusError){0}) : NULL;
        const Decimal digits = decimal(number ? *number : 0);
        text = number ? digits.digits : text;
        if (text && *text && !same_name(text, "None")) {
            table_set_texts(cells, name, &text);
        }
    }
    return cells;
}

void add_row_keys(const Table *cells, GArray *keys) {
    if (has_key_column(cells, SIMULATION_KEY)) {
        add_key(keys, MODEL_KEY, SIMULATION_MODEL_NAME);
    }
    for (const char *const *key = ROW_KEYS; *key; key++) {
        const int column = first_column(cells, *key);
        if (column < table_column_count(cells)) {
            add_key(keys, *key, table_text(cells, table_column_name(cells, column), 0));
        }
    }
}

void supply_distance(Table *cells) {
    const char *distance = quantity_name(LUMINOSITY_DISTANCE);
    bool is_placed = table_has(cells, distance);
    for (Quantity quantity = REDSHIFT; quantity <= TOTAL_MASS_SOURCE; quantity++) {
        is_placed |= table_has(cells, quantity_name(quantity));
    }
    if (!is_placed) {
        table_set_numbers(cells, distance, &(double){1000});
    }
}
