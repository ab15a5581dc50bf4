/* bilby's and PESummary's JSON files. */
#include "io/result/format.h"

#include <math.h>
#include <string.h>

#include "io/prior/class.h"
#include "io/table/internal.h"
#include "io/text/number.h"
#include "io/text/text.h"

static json_t *column_as_json(Table *table, const char *name) {
    json_t *column = json_array();
    const double *numbers = table_numbers(table, name, &(ChorusError){0});
    const char *const *texts = table_texts(table, name);
    for (int row = 0; row < table_row_count(table); row++) {
        json_t *cell = numbers ? json_real(numbers[row]) : json_text(texts[row]);
        json_array_append_new(column, cell ? cell : json_null());
    }
    return column;
}

static int append_bytes(const char *bytes, size_t count, void *text) {
    g_string_append_len((GString *)text, bytes, (gssize)count);
    return 0;
}

GBytes *result_as_json(const Result *result, ChorusError *error) {
    json_t *columns = json_object();
    for (int i = 0; i < table_column_count(result->posterior); i++) {
        const char *name = table_column_name(result->posterior, i);
        json_object_set_new(columns, name, column_as_json(result->posterior, name));
    }
    json_auto_t *root = json_copy(result->fields);
    json_object_set_new(root, "posterior",
                        json_pack("{sb so}", "__dataframe__", true, "content", columns));
    g_autoptr(GString) text = g_string_new(NULL);
    if (json_dump_callback(root, append_bytes, text, JSON_COMPACT | JSON_ENSURE_ASCII) != 0) {
        failure(error, "the result cannot be written as JSON");
        return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

/* Nearly all of a result is long lists of numbers, few of which are ever needed. They stay in the
 * text, and the tree holds only where each one starts. */
#define LONG_LIST "__long_list__"
enum { LONG_LIST_BYTES = 1024 };

/* Of the list of numbers that starts here, with its brackets. Zero if none does. */
static size_t list_length(const char *at) {
    if (*at != '[') {
        return 0;
    }
    const size_t inside = strspn(at + 1, "0123456789.,+-eE \n\tNaInfityul");
    return at[inside + 1] == ']' ? inside + 2 : 0;
}

/* The text with those lists replaced, if `shorten`, and with what only Python allows spelled so
 * that jansson takes it. */
static GString *plain_json(const char *text, bool shorten) {
    GString *plain = g_string_new(NULL);
    for (const char *at = text; *at;) {
        const size_t listed = shorten ? list_length(at) : 0;
        size_t length = 1;
        if (*at == '"') {
            while (at[length] && at[length] != '"') {
                length += at[length] == '\\' && at[length + 1] ? 2 : 1;
            }
            length += at[length] != '\0';
            g_string_append_len(plain, at, (gssize)length);
        } else if (listed > LONG_LIST_BYTES) {
            g_string_append_printf(plain, "{\"" LONG_LIST "\":%td}", at + 1 - text);
            length = listed;
        } else if (strncmp(at, "NaN", 3) == 0 || strncmp(at, "Infinity", 8) == 0) {
            g_string_append(plain, *at == 'N' ? "null" : decimal(JSON_INFINITY).digits);
            length = *at == 'N' ? 3 : 8;
        } else {
            g_string_append_c(plain, *at);
        }
        at += length;
    }
    return plain;
}

json_t *python_json_parse(const char *text) {
    g_autoptr(GString) plain = plain_json(text, false);
    return json_loads(plain->str, JSON_DECODE_INT_AS_REAL, NULL);
}

/* Of a complex number, such as a matched-filter SNR, it keeps the real part. */
static const char *cell_text(Table *table, json_t *cell) {
    cell = json_is_object(cell) ? json_object_get(cell, "real") : cell;
    if (json_is_string(cell)) {
        return g_string_chunk_insert_const(table->strings, json_string_value(cell));
    }
    if (json_is_boolean(cell)) {
        return json_is_true(cell) ? "1" : "0";
    }
    const double number = json_is_number(cell) ? json_number_value(cell) : NAN;
    return g_string_chunk_insert(table->strings, decimal(number).digits);
}

/* The cells of a list, cut in place from the table's text if it is a long one. */
static GPtrArray *list_cells(Table *table, size_t text_length, json_t *list) {
    GPtrArray *cells = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_ptr_array_add(cells, (char *)cell_text(table, json_array_get(list, i)));
    }
    const double start = json_number_value(json_object_get(list, LONG_LIST));
    if (start > 0 && start < (double)text_length) {
        char *at = table->file_text + (size_t)start;
        *strchrnul(at, ']') = '\0';
        while (at) {
            char *cell = g_strstrip(strsep(&at, ","));
            g_ptr_array_add(cells, *cell == 'n' ? "nan" : cell);
        }
    }
    return cells;
}

static bool read_columns(Table *table, size_t text_length, json_t *columns, ChorusError *error) {
    const char *name = NULL;
    json_t *list = NULL;
    json_object_foreach(columns, name, list) {
        g_autoptr(GPtrArray) cells = list_cells(table, text_length, list);
        if (table_column_count(table) > 0 && (int)cells->len != table->row_count) {
            return bad_input(error, "the posterior's columns differ in length");
        }
        table->row_count = (int)cells->len;
        g_ptr_array_add(cells, NULL);
        table_set_column(table, (Column){.name = g_strdup(name),
                                         .texts = (const char **)g_ptr_array_steal(cells, NULL)});
    }
    return table_column_count(table) > 0 || bad_input(error, "the posterior has no columns");
}

static bool read_rows(Table *table, size_t text_length, json_t *samples, ChorusError *error) {
    json_t *names = json_object_get(samples, "parameter_names");
    json_t *rows = json_object_get(samples, "samples");
    table->row_count = (int)json_array_size(rows);
    for (int row = 0; row < table->row_count; row++) {
        g_autoptr(GPtrArray) cells = list_cells(table, text_length, json_array_get(rows, row));
        if (cells->len != json_array_size(names)) {
            return bad_input(error, "sample %d does not have a value for each name", row + 1);
        }
        for (guint i = 0; i < cells->len; i++) {
            if (row == 0) {
                const Column column = {.name = g_strdup(cell_text(table, json_array_get(names, i))),
                                       .texts = g_new(const char *, table->row_count)};
                g_array_append_val(table->columns, column);
            }
            g_array_index(table->columns, Column, i).texts[row] = cells->pdata[i];
        }
    }
    return true;
}

static bool read_tree(json_t *root, const char *label, Result *result, ChorusError *error) {
    Table *table = result->posterior;
    const size_t text_length = strlen(table->file_text);
    json_t *columns = json_at(root, "posterior/content");
    if (columns && !label) {
        const bool done = read_columns(table, text_length, columns, error);
        json_object_del(root, "posterior");
        result->fields = json_incref(root);
        return done;
    }
    json_auto_t *labels = json_array();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(root, key, value) {
        if (json_object_get(value, PESUMMARY_SAMPLES)) {
            json_array_append_new(labels, json_string(key));
        }
    }
    label = pesummary_label(labels, label, error);
    if (!label) {
        return false;
    }
    json_t *analysis = json_object_get(root, label);
    result->fields = fields_from_pesummary(analysis);
    return read_rows(table, text_length, json_object_get(analysis, PESUMMARY_SAMPLES), error);
}

bool result_from_json(const char *path, const char *label, Result *result, ChorusError *error) {
    char *text = text_read(path, MAX_TABLE_MIB, error);
    if (!text) {
        return false;
    }
    g_autofree char *source = g_strconcat(path, label ? ":" : NULL, label, NULL);
    result->posterior = table_create(source, 0);
    result->posterior->file_text = text;
    g_autoptr(GString) plain = plain_json(text, true);
    json_error_t fault;
    json_auto_t *root = json_loads(plain->str, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root) {
        return bad_input(error, "%s: this is not JSON: %s", path, fault.text);
    }
    return read_tree(root, label, result, error) || error_within(error, "%s", path);
}
