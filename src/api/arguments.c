#include "api/arguments.h"

Table *table_from_points(const ChorusPoints *points, const char *source, ChorusError *error) {
    if (points->row_count < 0) {
        bad_input(error, "%s: there cannot be %d rows", source, points->row_count);
        return NULL;
    }
    g_autoptr(Table) table = table_create(source, points->row_count);
    for (int column = 0; column < points->column_count; column++) {
        table_set_numbers(table, points->names[column],
                          points->values + (size_t)column * points->row_count);
        if (table_column_count(table) == column) {
            bad_input(error, "%s: more than one column is named %s", source, points->names[column]);
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}
