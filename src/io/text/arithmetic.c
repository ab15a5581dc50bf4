#include "io/text/arithmetic.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *at;
    int depth;
    bool failed;
} Reader;

static double radians(double degrees) {
    return degrees * M_PI / 180;
}

static double same(double value) {
    return value;
}

static const struct {
    const char *name;
    double value;
} CONSTANTS[] = {{"pi", M_PI}, {"inf", INFINITY}, {"nan", NAN}};

static const struct {
    const char *name;
    double (*apply)(double);
} FUNCTIONS[] = {
    {"sqrt(", sqrt},   {"log(", log},      {"log10(", log10},     {"exp(", exp},
    {"sin(", sin},     {"cos(", cos},      {"arcsin(", asin},     {"arccos(", acos},
    {"float(", same},  {"float64(", same}, {"radians(", radians}, {"deg2rad(", radians},
    {"int64(", trunc}, {"(", same},
};

static bool take(Reader *reader, const char *token) {
    reader->at += strspn(reader->at, " \t\n");
    const bool found = g_str_has_prefix(reader->at, token);
    reader->at += found ? strlen(token) : 0;
    return found;
}

/* Python's grammar, by recursive descent. MAX_NESTING bounds it. */
// NOLINTBEGIN(misc-no-recursion)
static double sum(Reader *reader);

static double atom(Reader *reader) {
    (void)(take(reader, "np.") || take(reader, "numpy.") || take(reader, "math."));
    for (size_t i = 0; i < G_N_ELEMENTS(CONSTANTS); i++) {
        if (take(reader, CONSTANTS[i].name)) {
            return CONSTANTS[i].value;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (take(reader, FUNCTIONS[i].name)) {
            const double argument = sum(reader);
            reader->failed |= !take(reader, ")");
            return FUNCTIONS[i].apply(argument);
        }
    }
    char *end = NULL;
    const double value = g_ascii_strtod(reader->at, &end);
    reader->failed |= end == reader->at;
    reader->at = end;
    return value;
}

static double factor(Reader *reader) {
    reader->failed |= reader->depth == MAX_NESTING;
    if (reader->failed) {
        return NAN;
    }
    reader->depth++;
    double value = NAN;
    if (take(reader, "-")) {
        value = -factor(reader);
    } else if (take(reader, "+")) {
        value = factor(reader);
    } else {
        value = atom(reader);
        if (take(reader, "**")) {
            value = pow(value, factor(reader));
        }
    }
    reader->depth--;
    return value;
}

static double product(Reader *reader) {
    double value = factor(reader);
    for (;;) {
        if (take(reader, "*")) {
            value *= factor(reader);
        } else if (take(reader, "/")) {
            value /= factor(reader);
        } else {
            return value;
        }
    }
}

static double sum(Reader *reader) {
    double value = product(reader);
    for (;;) {
        if (take(reader, "+")) {
            value += product(reader);
        } else if (take(reader, "-")) {
            value -= product(reader);
        } else {
            return value;
        }
    }
}
// NOLINTEND(misc-no-recursion)

bool arithmetic_value(const char *text, double *value) {
    Reader reader = {.at = text};
    *value = sum(&reader);
    return !reader.failed && *reader.at == '\0';
}
