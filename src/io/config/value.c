#include "io/config/value.h"

#include <math.h>
#include <string.h>

#include "io/text/arithmetic.h"
#include "io/text/text.h"

static const double LARGEST_WHOLE = 0x1p53 - 1; /* past it, a double skips whole numbers */

bool value_is_unset(const Literal *value) {
    if (value && value->kind == LITERAL_LIST && value->count == 1) {
        value = &value->items[0];
    }
    return !value || same_name(value->text, "None") || !*value->text ||
           ((value->kind == LITERAL_DICT || value->kind == LITERAL_LIST) && value->count == 0);
}

double value_number(const Literal *value) {
    static const char *const YES[] = {"true", "yes", "on", "t", "y", NULL};
    static const char *const NO[] = {"false", "no", "off", "f", "n", NULL};
    if (name_among(value->text, YES) || name_among(value->text, NO)) {
        return name_among(value->text, YES);
    }
    double number = NAN;
    return arithmetic_value(value->text, &number) ? number : NAN;
}

GStrv value_words(const Literal *value) {
    return text_words(value->text);
}

/* NULL if the value is of that type. */
static const char *missed_type(ValueType type, const Literal *value) {
    const double flag = value_number(value);
    const double number = value->kind == LITERAL_BOOLEAN || isinf(flag) ? NAN : flag;
    switch (type) {
    case FLAG_VALUE:
        return flag == 0 || flag == 1 ? NULL : "True or False";
    case NUMBER_VALUE:
        return isfinite(flag) ? NULL : "a number";
    case POSITIVE_VALUE:
        return number > 0 ? NULL : "a number above 0";
    case NOT_NEGATIVE_VALUE:
        return number >= 0 ? NULL : "a number, 0 or more";
    case WHOLE_VALUE:
        return number >= 0 && number <= LARGEST_WHOLE && number == rint(number)
                   ? NULL
                   : "a whole number from 0 to 2^53 - 1";
    case DICT_VALUE:
        return value->kind == LITERAL_DICT ? NULL : "a dictionary, {name: value, ...}";
    default:
        return NULL;
    }
}

/* A Python function or class may come with the module of bilby or bilby_nr that holds it. */
static bool check_choice(const Key *key, const char *text, ChorusError *error) {
    const bool has_module = g_str_has_prefix(text, "bilby.") || g_str_has_prefix(text, "bilby_nr.");
    g_auto(GStrv) choices = g_strsplit(key->choices, " ", -1);
    if (name_among(has_module ? without_module(text) : text, (const char *const *)choices)) {
        return true;
    }
    g_autofree char *list = g_strjoinv(", ", choices);
    return bad_input(error, "%.200s is not supported; choose from %s", text, list);
}

static bool is_default(const Key *key, const Literal *value) {
    const Literal fallback = {.text = (char *)key->fallback};
    return same_name(value->text, key->fallback) || value_number(value) == value_number(&fallback);
}

bool value_check(const Key *key, const Literal *value, ChorusError *error) {
    if (key->kind == IGNORED || value_is_unset(value)) {
        return true;
    }
    if (key->kind == REFUSED) {
        return is_default(key, value) ||
               bad_input(error, "only %s is supported. %s", key->fallback, key->help);
    }
    const char *wanted = missed_type(key->type, value);
    if (wanted) {
        return bad_input(error, "expected %s, not `%.80s`", wanted, value->source);
    }
    return key->type != TEXT_VALUE || !key->choices || check_choice(key, value->text, error);
}

static char *quoted(const char *text) {
    GString *result = g_string_new(text);
    g_string_replace(result, "\\", "\\\\", 0);
    g_string_replace(result, "\"", "\\\"", 0);
    g_string_prepend_c(result, '"');
    g_string_append_c(result, '"');
    return g_string_free(result, FALSE);
}

static bool is_quoted(const char *text) {
    return strlen(text) > 1 && strchr("'\"", text[0]) && text[strlen(text) - 1] == text[0];
}

/* Text is taken as it stands, brackets and all. Any other value may be quoted as a whole. */
static Literal *parse_as(ValueType type, const char *typed, ChorusError *error) {
    g_autofree char *text = g_strstrip(g_strdup(typed));
    if (type == TEXT_VALUE && strpbrk(text, "\r\n")) {
        bad_input(error, "expected one line of text");
        return NULL;
    }
    if (type == TEXT_VALUE) {
        g_autofree char *string = is_quoted(text) ? g_strdup(text) : quoted(text);
        return literal_parse(string, error);
    }
    g_autoptr(Literal) value = literal_parse(text, error);
    return value && is_quoted(text) ? literal_parse(value->text, error) : g_steal_pointer(&value);
}

Literal *value_parse(const Key *key, const char *typed, ChorusError *error) {
    g_autoptr(Literal) value = parse_as(key->type, key->kind == IGNORED ? "" : typed, error);
    if (!value || !value_check(key, value, error)) {
        return NULL;
    }
    const bool is_needed =
        strcmp(key->fallback, "None") != 0 && strcmp(key->fallback, "False") != 0;
    if (key->kind == HONOURED && is_needed && value_is_unset(value)) {
        bad_input(error, "it needs a value; leave the key out for the default, %s", key->fallback);
        return NULL;
    }
    return g_steal_pointer(&value);
}

/* One line for each that has something on it, indented after the first. */
static char *tidied(const char *source) {
    g_auto(GStrv) lines = g_strsplit_set(source, "\r\n", -1);
    GString *text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (*g_strstrip(*line)) {
            g_string_append_printf(text, "%s%s", text->len ? "\n  " : "", *line);
        }
    }
    return g_string_free(text, FALSE);
}

char *value_as_text(const Key *key, const Literal *value) {
    if (value_is_unset(value)) {
        return g_strdup("None");
    }
    if (key->type == FLAG_VALUE) {
        return g_strdup(value_number(value) == 1 ? "True" : "False");
    }
    if (key->type == WORDS_VALUE) {
        g_auto(GStrv) words = value_words(value);
        return g_strjoinv(",", words);
    }
    if (key->type == TEXT_VALUE) {
        return strpbrk(value->text, "#;,'\"[]{}() \t") ? quoted(value->text)
                                                       : g_strdup(value->text);
    }
    return tidied(value->source);
}
