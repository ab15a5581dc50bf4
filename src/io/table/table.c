#include "io/table/internal.h"

#include <errno.h>
#include <string.h>

#include "io/text/literal.h"
#include "io/text/number.h"

/* The cells of a column lie a whole line apart in the text, so each is fetched before it is read.
 */
enum { CELLS_AHEAD = 16 };

static void clear_column(void *item) {
    const Column *column = item;
    g_free(column->name);
    g_free(column->texts);
    g_free(column->numbers);
}

Table *table_create(const char *source, int row_count) {
    Table *table = g_new0(Table, 1);
    table->source = g_strdup(source);
    table->row_count = row_count;
    table->columns = g_array_new(FALSE, TRUE, sizeof(Column));
    g_array_set_clear_func(table->columns, clear_column);
    table->strings = g_string_chunk_new(1024);
    return table;
}

void table_free(Table *table) {
    if (table) {
        g_free(table->source);
        g_array_unref(table->columns);
        g_string_chunk_free(table->strings);
        g_free(table->file_text);
        g_free(table->lines);
        g_free(table);
    }
}

const char *table_source(const Table *table) {
    return table->source;
}

int table_row_count(const Table *table) {
    return table->row_count;
}

int table_column_count(const Table *table) {
    return (int)table->columns->len;
}

static Column *column_at(const Table *table, int index) {
    return &g_array_index(table->columns, Column, index);
}

const char *table_column_name(const Table *table, int column) {
    return column_at(table, column)->name;
}

Column *table_column(const Table *table, const char *name) {
    for (int i = 0; i < table_column_count(table); i++) {
        if (same_name(table_column_name(table, i), name)) {
            return column_at(table, i);
        }
    }
    return NULL;
}

bool table_has(const Table *table, const char *name) {
    return table_column(table, name);
}

bool table_error_at(const Table *table, int row, ChorusError *error) {
    return table->lines ? error_within(error, "%s: line %d", table->source, table->lines[row])
                        : error_within(error, "%s: row %d", table->source, row + 1);
}

static bool read_cell(const Table *table, const char *cell, double *number) {
    if (text_to_number(cell, number)) {
        return true;
    }
    g_autofree char *pointed = g_strdelimit(g_strdup(cell), ",", '.');
    return table->decimal_comma && text_to_number(pointed, number);
}

const double *table_numbers(Table *table, const char *name, ChorusError *error) {
    Column *column = table_column(table, name);
    if (!column || column->repeated) {
        bad_input(error, "%s: %s column is named %s", table->source,
                  column ? "more than one" : "no", name);
        return NULL;
    }
    if (column->numbers) {
        return column->numbers;
    }
    g_autofree double *numbers = g_new(double, table->row_count + 1);
    for (int row = 0; row < table->row_count; row++) {
        __builtin_prefetch(column->texts[MIN(row + CELLS_AHEAD, table->row_count - 1)]);
        if (!read_cell(table, column->texts[row], &numbers[row])) {
            bad_input(error, "%s is `%.60s`, which is not a number", name, column->texts[row]);
            table_error_at(table, row, error);
            return NULL;
        }
    }
    column->numbers = g_steal_pointer(&numbers);
    return column->numbers;
}

bool table_numbers_at(const Table *table, const char *name, const int *rows, int count,
                      double *numbers) {
    const Column *column = table_column(table, name);
    if (!column || column->repeated) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (column->numbers) {
            numbers[i] = column->numbers[rows[i]];
            continue;
        }
        __builtin_prefetch(column->texts[rows[MIN(i + CELLS_AHEAD, count - 1)]]);
        if (i > 0 && rows[i] == rows[i - 1]) {
            numbers[i] = numbers[i - 1];
        } else if (!read_cell(table, column->texts[rows[i]], &numbers[i])) {
            return false;
        }
    }
    return true;
}

const char *const *table_texts(const Table *table, const char *name) {
    const Column *column = table_column(table, name);
    return column ? column->texts : NULL;
}

const char *table_text(const Table *table, const char *name, int row) {
    const char *const *texts = table_texts(table, name);
    return texts ? texts[row] : NULL;
}

void table_set_column(Table *table, Column column) {
    Column *old = table_column(table, column.name);
    if (old) {
        clear_column(old);
        *old = column;
    } else {
        g_array_append_val(table->columns, column);
    }
}

double *table_new_numbers(Table *table, const char *name) {
    double *numbers = g_new(double, table->row_count + 1);
    table_set_column(table, (Column){.name = g_strdup(name), .numbers = numbers});
    return numbers;
}

void table_set_numbers(Table *table, const char *name, const double *values) {
    /* They may be those of the column that is replaced. */
    double *numbers = g_new(double, table->row_count + 1);
    for (int row = 0; row < table->row_count; row++) {
        numbers[row] = values[row];
    }
    table_set_column(table, (Column){.name = g_strdup(name), .numbers = numbers});
}

void table_set_texts(Table *table, const char *name, const char *const *texts) {
    const char **copies = g_new(const char *, table->row_count + 1);
    for (int row = 0; row < table->row_count; row++) {
        copies[row] = g_string_chunk_insert_const(table->strings, texts[row]);
    }
    table_set_column(table, (Column){.name = g_strdup(name), .texts = copies});
}

/* Text stays one cell of text: it is quoted where it holds a separator or would read as a comment,
 * and marked with an apostrophe where a spreadsheet would take it for a formula. */
static void write_text(const char *text, FILE *stream) {
    const bool formula = *text && strchr("=+-@", *text) && text[1];
    const bool quoted = strpbrk(text, "\t\n\r\"") || *text == '#';
    fputs(quoted ? "\"" : "", stream);
    fputs(formula ? "'" : "", stream);
    for (; *text; text++) {
        fputs(*text == '"' ? "\"" : "", stream);
        fputc(*text == '\n' || *text == '\r' ? ' ' : *text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

static void write_cell(const Table *table, const Column *column, int row, FILE *stream) {
    double number = column->numbers ? column->numbers[row] : 0;
    if (column->numbers || read_cell(table, column->texts[row], &number)) {
        const bool as_typed = column->texts && !strchr(column->texts[row], ',');
        fputs(as_typed ? column->texts[row] : decimal(number).digits, stream);
    } else {
        write_text(column->texts[row], stream);
    }
}

bool table_write(const Table *table, FILE *stream, ChorusError *error) {
    const int count = table_column_count(table);
    for (int row = -1; row < table->row_count; row++) {
        for (int i = 0; i < count; i++) {
            if (row < 0) {
                write_text(table_column_name(table, i), stream);
            } else {
                write_cell(table, column_at(table, i), row, stream);
            }
            fputc(i + 1 < count ? '\t' : '\n', stream);
        }
    }
    return !ferror(stream) || failure(error, "cannot write the table: %s", g_strerror(errno));
}

char *table_as_text(const Table *table) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream || !table_write(table, stream, &(ChorusError){0}) || fclose(stream) != 0) {
        g_error("no memory for a table");
    }
    return text;
}

Table *table_of_rows(const Table *table, int first, int count) {
    Table *copy = table_create(table->source, count);
    copy->decimal_comma = table->decimal_comma;
    for (int i = 0; i < table_column_count(table); i++) {
        const Column *column = column_at(table, i);
        if (column->texts) {
            table_set_texts(copy, column->name, &column->texts[first]);
        } else {
            table_set_numbers(copy, column->name, &column->numbers[first]);
        }
    }
    return copy;
}
