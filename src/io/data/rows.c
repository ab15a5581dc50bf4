#include "io/data/rows.h"

#include <string.h>

#include "io/text/number.h"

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

/* A spreadsheet leaves such a word in a cell that it cannot work out. It starts no comment. */
static bool is_error_cell(const char *text) {
    static const char *const ERRORS[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    bool found = false;
    for (size_t i = 0; *text == '#' && i < G_N_ELEMENTS(ERRORS); i++) {
        found |= g_str_has_prefix(text, ERRORS[i]);
    }
    return found;
}

static void keep_cells(char *line) {
    char *comment = line + strcspn(line, "#%");
    if (!is_error_cell(comment)) {
        *comment = '\0';
    }
    read_decimal_commas(g_strstrip(line));
}

/* How many numbers the line holds. `stray` is the first word that is none, or NULL. */
static int read_numbers(char *line, double *values, const char **stray) {
    keep_cells(line);
    int count = 0;
    char *rest = NULL;
    for (*stray = strtok_r(line, SEPARATORS, &rest);
         *stray && count < MAX_COLUMNS && text_to_number(*stray, &values[count]);
         *stray = strtok_r(NULL, SEPARATORS, &rest)) {
        count++;
    }
    return count;
}

static bool holds_measurement(const char *word) {
    return strpbrk(word, ".eE") && text_to_number(word, &(double){0});
}

/* Whether a line that could not be read is a row with a fault, and not a title or a header. It is
 * if half of its words are numbers, unless they are whole numbers after a name, as in `Run 3`. */
static bool is_damaged_row(char *line, int columns) {
    keep_cells(line);
    const bool starts_as_number = strspn(line + strspn(line, SEPARATORS), "+-.0123456789") > 0;
    int words = 0;
    int numbers = 0;
    bool has_measurement = false;
    char *rest = NULL;
    for (const char *word = strtok_r(line, SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        words++;
        numbers += text_to_number(word, &(double){0});
        has_measurement |= holds_measurement(word);
    }
    if (words == 1 && columns == 1) {
        return (starts_as_number && strpbrk(line, "0123456789")) || is_error_cell(line);
    }
    return words >= columns && 2 * numbers >= words && (starts_as_number || has_measurement);
}

/* Looks at the last line above the first row that is neither empty nor a comment. */
static bool check_heading(const Rows *rows, ChorusError *error) {
    g_auto(GStrv) lines = g_strsplit(rows->header->str, "\n", -1);
    for (int i = (int)g_strv_length(lines) - 1; i >= 0; i--) {
        g_autofree char *copy = g_strdup(lines[i]);
        double values[MAX_COLUMNS];
        const char *stray = NULL;
        read_numbers(copy, values, &stray);
        if (stray) {
            return !is_damaged_row(lines[i], rows->columns) ||
                   bad_input(
                       error,
                       "line %d: `%.40s` is not a number; if the line is a title, begin it with #",
                       i + 1, stray);
        }
    }
    return true;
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
            return rows->columns > 0 ||
                   (check_heading(rows, error) && bad_input(error, "it has no rows of numbers"));
        }
        rows->line++;
        g_autofree char *heading = rows->columns == 0 ? g_strdup(line) : NULL;
        const char *stray = NULL;
        const int count = read_numbers(line, rows->values, &stray);
        if (heading && rows->line > MAX_HEADER_LINES) {
            return check_heading(rows, error) &&
                   bad_input(error, "its first %d lines have no row of numbers", MAX_HEADER_LINES);
        }
        if (heading && (count == 0 || (stray && count < MAX_COLUMNS))) {
            g_string_append_printf(rows->header, "%s\n", heading);
        } else if (count > 0 || stray) {
            rows->columns = heading ? count : rows->columns;
            if (!check_row(rows, count, stray, error)) {
                return error_within(error, "line %d", rows->line);
            }
            return !heading || check_heading(rows, error);
        }
    }
    return false;
}
