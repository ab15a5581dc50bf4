/* Tables as people save them: any separator, with comments, titles and empty rows. */
#include "io/table/internal.h"

#include <string.h>

#include "io/text/literal.h"
#include "io/text/number.h"
#include "io/text/text.h"

enum { MAX_COLUMNS = 4096, MAX_CELLS = 200000000, MAX_LINES_ABOVE_HEADER = 1000 };

/* Stands for any run of spaces and tabs. */
static const char BLANKS = ' ';

static char *skip_padding(char *at, char separator) {
    while (*at == ' ' || (*at == '\t' && separator != '\t')) {
        at++;
    }
    return at;
}

/* Takes the quotes off the cell at `at`, in place, and returns what follows it. */
static char *unquote(char *at) {
    char *from = at + 1;
    for (; *from && (*from != '"' || from[1] == '"'); from++) {
        from += *from == '"';
        *at++ = *from;
    }
    *at = '\0';
    return from + (*from == '"');
}

/* A spreadsheet writes a failed formula as #N/A, #VALUE! and the like. That is a cell. */
static bool starts_comment(const char *text) {
    if (*text != '#') {
        return false;
    }
    const size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char after = text[1 + length];
    return !g_str_has_prefix(text, "#N/A") && !(length >= 3 && (after == '!' || after == '?'));
}

/* Cuts a line into cells, in place. Returns their number, of which MAX_COLUMNS are kept. */
static int split(char *line, char separator, char **cells) {
    int count = 0;
    bool more = true;
    for (char *at = skip_padding(line, separator); more; at = skip_padding(at, separator)) {
        if (separator == BLANKS && (*at == '\0' || starts_comment(at))) {
            break;
        }
        char *cell = at;
        at = *at == '"' ? unquote(at) : at;
        const bool quoted = at != cell;
        at = separator == BLANKS ? at + strcspn(at, " \t") : strchrnul(at, separator);
        const bool padded = quoted || (at > cell && g_ascii_isspace(at[-1]));
        more = *at != '\0';
        *at = '\0';
        at += more;
        cells[MIN(count, MAX_COLUMNS)] = padded ? g_strchomp(cell) : cell;
        count++;
    }
    return count;
}

/* `Mass 1` and `mass_1 (Msun)` are mass_1. Other names stay as they are. */
static const char *known_name(const char *cell) {
    g_autofree char *name = g_strchomp(g_strndup(cell, strcspn(cell, "([")));
    g_strdelimit(name, " ", '_');
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (same_name(name, quantity_name(quantity))) {
            return quantity_name(quantity);
        }
    }
    return NULL;
}

static bool is_remark(const char *line) {
    line += strspn(line, " \t,;");
    return *line == '\0' || starts_comment(line);
}

typedef struct {
    int line;
    char separator;
    int known_count; /* of its names, how many are quantities */
} Header;

static char *without_comment_sign(char *line) {
    return line[strspn(line, " ")] == '#' ? line + strspn(line, "#\t ") : line;
}

/* Of the separators that a line holds, the first under which it names the most quantities. */
static Header best_reading(const char *line, char **cells) {
    Header best = {.known_count = -1};
    for (const char *separator = "\t;, "; *separator; separator++) {
        if (*separator != BLANKS && !strchr(line, *separator)) {
            continue;
        }
        g_autofree char *copy = g_strdup(line);
        const int count = split(without_comment_sign(copy), *separator, cells);
        int known = 0;
        for (int i = 0; i < MIN(count, MAX_COLUMNS); i++) {
            known += known_name(cells[i]) != NULL;
        }
        if (known > best.known_count) {
            best = (Header){.separator = *separator, .known_count = known};
        }
    }
    return best;
}

/* Whether most of a line's words are numbers. */
static bool is_data(const char *line) {
    g_auto(GStrv) words = g_strsplit_set(line, " \t,;\"", MAX_COLUMNS);
    int balance = 0;
    for (char **word = words; *word; word++) {
        double number = 0;
        balance += text_to_number(*word, &number) ? 1 : -(**word != '\0');
    }
    return balance > 1 && !is_remark(line);
}

/* The header is the line that names the most quantities, even a comment, as numpy writes it. If
 * none names any, it is the first that is not a remark. */
static Header find_header(const char *text, char **cells) {
    Header header = {0};
    for (int number = 1; *text && number <= MAX_LINES_ABOVE_HEADER; number++) {
        const size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        text += length + (text[length] == '\n');
        if (is_data(line)) {
            break;
        }
        Header candidate = best_reading(line, cells);
        candidate.line = number;
        const bool ties = candidate.known_count == header.known_count && !is_remark(line) &&
                          (header.known_count > 0 || !header.line);
        if (candidate.known_count > header.known_count || ties) {
            header = candidate;
        }
    }
    return header;
}

static bool read_header(Table *table, char *line, char separator, int most_rows, char **cells,
                        ChorusError *error) {
    int count = split(without_comment_sign(line), separator, cells);
    if (count > MAX_COLUMNS || (double)count * most_rows > MAX_CELLS) {
        return bad_input(error, "the table is over the limit of %d columns or %d cells",
                         MAX_COLUMNS, MAX_CELLS);
    }
    while (count > 0 && !*cells[count - 1]) {
        count--;
    }
    for (int i = 0; i < count; i++) {
        const char *name = known_name(cells[i]) ? known_name(cells[i]) : cells[i];
        Column *twin = table_column(table, name);
        if (twin) {
            twin->repeated = true;
        }
        const Column column = {.name = g_strdup(name), .texts = g_new(const char *, most_rows)};
        g_array_append_val(table->columns, column);
    }
    return true;
}

static bool read_row(Table *table, char *line, char separator, char **cells, ChorusError *error) {
    const int wanted = table_column_count(table);
    int count = split(line, separator, cells);
    while (count > wanted && count <= MAX_COLUMNS && !*cells[count - 1]) {
        count--;
    }
    if (count != wanted) {
        return bad_input(error, "%d cells, where the header has %d", count, wanted);
    }
    for (int i = 0; i < count; i++) {
        g_array_index(table->columns, Column, i).texts[table->row_count] = cells[i];
    }
    table->row_count++;
    return true;
}

static int line_count(const char *text) {
    int count = 1;
    for (; (text = strchr(text, '\n')); text++) {
        count += text[1] != '\n';
    }
    return count;
}

static bool read_lines(Table *table, ChorusError *error) {
    g_autofree char **cells = g_new(char *, MAX_COLUMNS + 1);
    const Header header = find_header(table->file_text, cells);
    if (!header.line) {
        return bad_input(error, "no header line names the columns");
    }
    const int most_rows = line_count(table->file_text);
    table->lines = g_new(int, most_rows);
    table->decimal_comma = header.separator != ',';
    char *cursor = table->file_text;
    char *line = NULL;
    for (int number = 1; (line = text_next_line(&cursor)); number++) {
        bool done = true;
        if (number == header.line) {
            done = read_header(table, line, header.separator, most_rows, cells, error);
        } else if (number > header.line && !is_remark(line)) {
            table->lines[table->row_count] = number;
            done = read_row(table, line, header.separator, cells, error);
        }
        if (!done) {
            return error_within(error, "line %d", number);
        }
    }
    return true;
}

Table *table_read(const char *path, ChorusError *error) {
    g_autoptr(Table) table = table_create(text_name(path), 0);
    table->file_text = text_read(path, MAX_TABLE_MIB, error);
    if (!table->file_text) {
        return NULL;
    }
    if (!read_lines(table, error)) {
        error_within(error, "%s", table->source);
        return NULL;
    }
    return g_steal_pointer(&table);
}
