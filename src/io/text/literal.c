/* A value's extent is found first, from brackets and quotes alone. What it is comes second, so
 * that a path or an astropy quantity needs no grammar: it is text. */
#include "io/text/literal.h"

#include <string.h>

#include "io/text/arithmetic.h"

static const char SPACE[] = " \t\n";

typedef struct {
    const char *begin, *end;
} Span;

typedef struct {
    const char *counted; /* lines are counted up to here */
    int line;
    ChorusError *error;
} Parser;

static bool is_among(char letter, const char *letters) {
    return letter != '\0' && strchr(letters, letter);
}

static Span trimmed(Span span) {
    while (span.begin < span.end && is_among(*span.begin, SPACE)) {
        span.begin++;
    }
    while (span.end > span.begin && is_among(span.end[-1], SPACE)) {
        span.end--;
    }
    return span;
}

static char *copy(Span span) {
    return g_strndup(span.begin, span.end - span.begin);
}

/* Past the string that opens at `at`, or `at` if none does. A quote inside a word opens none. */
static const char *skip_string(const char *text, const char *at) {
    const char *quote = at + (*at == 'r');
    if (!is_among(*quote, "'\"") || (at > text && !is_among(at[-1], " \t\n{[(,:="))) {
        return at;
    }
    for (const char *next = quote + 1; *next && *next != '\n'; next++) {
        if (*next == *quote) {
            return next + 1;
        }
        next += *next == '\\' && next[1];
    }
    return at;
}

static int depth_change(char letter) {
    return is_among(letter, "{[(") - is_among(letter, "}])");
}

/* The first of `stops` outside brackets and strings, or the span's end. */
static const char *find_outside(Span span, const char *stops) {
    int depth = 0;
    const char *at = span.begin;
    while (at < span.end && (depth > 0 || !is_among(*at, stops))) {
        depth += depth_change(*at);
        at = MAX(at + 1, skip_string(span.begin, at));
    }
    return MIN(at, span.end);
}

int blank_comments(char *text) {
    int depth = 0;
    for (char *at = text; *at; at += MAX(1, skip_string(text, at) - at)) {
        if (*at == '#' || (*at == ';' && (at == text || is_among(at[-1], SPACE)))) {
            memset(at, ' ', strcspn(at, "\n"));
        }
        depth += depth_change(*at);
    }
    return depth;
}

static void move_to(Parser *parser, const char *place) {
    for (; parser->counted < place; parser->counted++) {
        parser->line += *parser->counted == '\n';
    }
}

static bool refuse(Parser *parser, const char *place, const char *cause) {
    move_to(parser, place);
    return bad_input(parser->error, "%s at `%.*s`", cause, (int)MIN(strcspn(place, "\n"), 60),
                     place);
}

static bool check_brackets(Parser *parser, const char *text) {
    const char *open[MAX_NESTING];
    int depth = 0;
    for (const char *at = text; *at; at = MAX(at + 1, skip_string(text, at))) {
        const int change = depth_change(*at);
        if (change > 0 && depth == MAX_NESTING) {
            return bad_input(parser->error, "brackets nest deeper than the limit of %d", depth);
        }
        if (change < 0 && (depth == 0 || strchr("{}[]()", *open[depth - 1])[1] != *at)) {
            return refuse(parser, at, "a closing bracket does not match");
        }
        if (change > 0) {
            open[depth] = at;
        }
        depth += change;
    }
    return depth == 0 || refuse(parser, open[depth - 1], "a bracket is never closed");
}

static bool is_string(Span span) {
    return span.begin < span.end && skip_string(span.begin, span.begin) == span.end;
}

/* Only quotes and backslashes are unescaped, so that a LaTeX label such as '$\theta$' survives. */
static char *unquoted(Span span) {
    if (!is_string(span)) {
        return copy(span);
    }
    const bool raw = *span.begin == 'r';
    GString *text = g_string_new(NULL);
    for (const char *at = span.begin + raw + 1; at < span.end - 1; at++) {
        at += !raw && *at == '\\' && is_among(at[1], "\\'\"");
        g_string_append_c(text, *at);
    }
    return g_string_free(text, FALSE);
}

/* Whether the bracket at `open` closes at the span's end. */
static bool encloses(Span span, const char *open) {
    return open < span.end && find_outside((Span){open + 1, span.end}, "}])") == span.end - 1;
}

static const char *skip_name(Span span) {
    const char *at = span.begin;
    while (at < span.end && (g_ascii_isalnum(*at) || is_among(*at, "._"))) {
        at++;
    }
    return trimmed((Span){at, span.end}).begin;
}

/* Takes `key:` or `key=` from the front of the span, where the container has keys. */
static bool read_key(Parser *parser, LiteralKind container, Span *span, Literal *item) {
    const char *sign = container == LITERAL_DICT ? find_outside(*span, ":=,\n") : skip_name(*span);
    if (container == LITERAL_DICT && (sign == span->end || !is_among(*sign, ":="))) {
        return refuse(parser, span->begin, "expected `name: value` or `name = value`");
    }
    if (container == LITERAL_DICT || (container == LITERAL_CALL && *sign == '=')) {
        item->key = unquoted(trimmed((Span){span->begin, sign}));
        *span = trimmed((Span){sign + 1, span->end});
    }
    return true;
}

/* check_brackets() bounds the recursion. */
// NOLINTBEGIN(misc-no-recursion)
static bool read_value(Parser *parser, Span span, Literal *literal);

static bool read_items(Parser *parser, Span rest, LiteralKind kind, Literal *literal) {
    GArray *items = g_array_new(FALSE, TRUE, sizeof(Literal));
    bool done = true;
    for (rest = trimmed(rest); done && rest.begin < rest.end; rest = trimmed(rest)) {
        if (*rest.begin == ',') {
            rest.begin++;
            continue;
        }
        Literal item = {0};
        done = read_key(parser, kind, &rest, &item);
        const char *end = find_outside(rest, kind == LITERAL_DICT ? ",\n" : ",");
        done = done && read_value(parser, (Span){rest.begin, end}, &item);
        g_array_append_val(items, item);
        rest.begin = end;
    }
    literal->kind = kind;
    literal->count = (int)items->len;
    literal->items = (Literal *)g_array_free(items, FALSE);
    return done;
}

static bool read_value(Parser *parser, Span span, Literal *literal) {
    span = trimmed(span);
    move_to(parser, span.begin);
    literal->line = parser->line;
    literal->source = copy(span);
    literal->text = unquoted(span);
    const char *source = literal->source;
    const char *open = skip_name(span);
    if (!*source || same_name(source, "None")) {
        literal->kind = LITERAL_NONE;
    } else if (same_name(source, "True") || same_name(source, "False")) {
        literal->kind = LITERAL_BOOLEAN;
        literal->number = same_name(source, "True");
    } else if (arithmetic_value(source, &literal->number)) {
        literal->kind = LITERAL_NUMBER;
    } else if (is_among(*source, "{[(") && encloses(span, span.begin)) {
        const LiteralKind kind = *source == '{' ? LITERAL_DICT : LITERAL_LIST;
        return read_items(parser, (Span){span.begin + 1, span.end - 1}, kind, literal);
    } else if (*open == '(' && encloses(span, open)) {
        g_free(literal->text);
        literal->text = copy(trimmed((Span){span.begin, open}));
        return read_items(parser, (Span){open + 1, span.end - 1}, LITERAL_CALL, literal);
    } else {
        literal->kind = LITERAL_TEXT;
    }
    return true;
}

static void clear(Literal *literal) {
    for (int i = 0; i < literal->count; i++) {
        clear(&literal->items[i]);
    }
    g_free(literal->items);
    g_free(literal->key);
    g_free(literal->source);
    g_free(literal->text);
}
// NOLINTEND(misc-no-recursion)

void literal_free(Literal *literal) {
    if (literal) {
        clear(literal);
        g_free(literal);
    }
}

static Literal *parse(const char *typed, bool as_entries, ChorusError *error) {
    g_autofree char *text = g_strdup(typed);
    blank_comments(text);
    const Span span = {text, text + strlen(text)};
    Parser parser = {.counted = text, .line = 1, .error = error};
    g_autoptr(Literal) literal = g_new0(Literal, 1);
    if (as_entries) {
        *literal = (Literal){.source = copy(span), .text = copy(span), .line = 1};
    }
    if (check_brackets(&parser, text) &&
        (as_entries ? read_items(&parser, span, LITERAL_DICT, literal)
                    : read_value(&parser, span, literal))) {
        return g_steal_pointer(&literal);
    }
    if (as_entries) {
        error_within(error, "line %d", parser.line);
    }
    return NULL;
}

Literal *literal_parse(const char *text, ChorusError *error) {
    return parse(text, false, error);
}

Literal *literal_parse_entries(const char *text, ChorusError *error) {
    return parse(text, true, error);
}

const Literal *literal_find(const Literal *literal, const char *key) {
    for (int i = literal->count - 1; i >= 0; i--) {
        if (literal->items[i].key && same_name(literal->items[i].key, key)) {
            return &literal->items[i];
        }
    }
    return NULL;
}
