#include "io/table/ledger.h"

#include <math.h>

#include "io/text/number.h"

struct Ledger {
    int row_count;
    GPtrArray *names, *columns; /* a column is an array of texts */
    GStringChunk *strings;
};

Ledger *ledger_create(void) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){0, g_ptr_array_new(),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                       g_string_chunk_new(4096)};
    return ledger;
}

void ledger_free(Ledger *ledger) {
    g_ptr_array_unref(ledger->names);
    g_ptr_array_unref(ledger->columns);
    g_string_chunk_free(ledger->strings);
    g_free(ledger);
}

static void pad(const Ledger *ledger, GPtrArray *column) {
    while ((int)column->len < ledger->row_count) {
        g_ptr_array_add(column, "nan");
    }
}

void ledger_next_row(Ledger *ledger) {
    ledger->row_count++;
    for (guint i = 0; i < ledger->columns->len; i++) {
        pad(ledger, ledger->columns->pdata[i]);
    }
}

void ledger_text(Ledger *ledger, const char *column, const char *text) {
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(ledger->names, column, g_str_equal, &index)) {
        index = ledger->names->len;
        g_ptr_array_add(ledger->names, g_string_chunk_insert(ledger->strings, column));
        g_ptr_array_add(ledger->columns, g_ptr_array_new());
    }
    GPtrArray *cells = ledger->columns->pdata[index];
    pad(ledger, cells);
    cells->pdata[ledger->row_count - 1] = g_string_chunk_insert(ledger->strings, text);
}

void ledger_number(Ledger *ledger, const char *column, double number) {
    ledger_text(ledger, column, isnan(number) ? "nan" : decimal(number).digits);
}

void ledger_entries(Ledger *ledger, const char *prefix, json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        g_autofree char *column = g_strconcat(prefix, key, NULL);
        if (json_is_string(value)) {
            ledger_text(ledger, column, json_string_value(value));
        } else {
            ledger_number(ledger, column, json_is_number(value) ? json_number_value(value) : NAN);
        }
    }
}

Table *ledger_table(const Ledger *ledger) {
    Table *table = table_create("the collection", ledger->row_count);
    for (guint i = 0; i < ledger->names->len; i++) {
        const GPtrArray *cells = ledger->columns->pdata[i];
        table_set_texts(table, ledger->names->pdata[i], (const char *const *)cells->pdata);
    }
    return table;
}
