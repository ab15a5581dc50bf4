#include "io/data/rows.h"

#include <string.h>

static const char SEPARATORS[] = " \t,;|\"";
enum { MAX_ROWS_MIB = 4096, MAX_HEADER_LINES = 1000 };

bool rows_open(const char *path, Rows *rows, ChorusError *error) {
    *rows = (Rows){.file = text_open(path, MAX_ROWS_MIB, error), .header = g_string_new(NULL)};
    return rows->file != NULL;
}

void rows_close(Rows *rows) {
    text_close(rows->file);
    if (rows->header) {
        g_string_free(rows->header, TRUE);
    }
}

/* Where something else separates the columns, a comma between digits is a decimal mark. */
static void read_decimal_commas(char *line) {
    if (strchr(line, '.') || !strpbrk(line, ";\t\"")) {
        return;
    }
    for (char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma > line && g_ascii_isdigit(comma[-1]) && g_ascii_isdigit(comma[1])) {
            *comma = '.';
        }
    }
}

/* How many numbers the line holds. `stray` is the first word that is none, or NULL. */
static int read_numbers(char *line, double *values, const char **stray) {
    line[strcspn(line, "#%")] = '\0';
    read_decimal_commas(g_strstrip(line));
    int count = 0;
    char *rest = NULL;
    for (*stray = strtok_r(line, SEPARATORS, &rest);
         *stray && count < MAX_COLUMNS && text_to_number(*stray, &values[count]);
         *stray = strtok_r(NULL, SEPARATORS, &rest)) {
        count++;
    }
    return count;
}

static bool check_row(const Rows *rows, int count, const char *stray, ChorusError *error) {
    if (stray && count == MAX_COLUMNS) {
        return bad_input(error, "there are more than %d columns", MAX_COLUMNS);
    }
    if (stray) {
        return bad_input(error, "`%.40s` is not a number", stray);
    }
    return count == rows->columns ||
           bad_input(error, "expected %d columns, not %d", rows->columns, count);
}

bool rows_next(Rows *rows, ChorusError *error) {
    char *line = NULL;
    while (text_read_line(rows->file, &line, error)) {
        rows->has_ended = !line;
        if (!line) {
            return rows->columns > 0 || bad_input(error, "it has no rows of numbers");
        }
        rows->line++;
        g_autofree char *heading = rows->columns == 0 ? g_strdup(line) : NULL;
        const char *stray = NULL;
        const int count = read_numbers(line, rows->values, &stray);
        if (heading && rows->line > MAX_HEADER_LINES) {
            return bad_input(error, "its first %d lines have no row of numbers", MAX_HEADER_LINES);
        }
        if (heading && (count == 0 || (stray && count < MAX_COLUMNS))) {
            g_string_append_printf(rows->header, "%s\n", heading);
        } else if (count > 0 || stray) {
            rows->columns = heading ? count : rows->columns;
            return check_row(rows, count, stray, error) ||
                   error_within(error, "line %d", rows->line);
        }
    }
    return false;
}
