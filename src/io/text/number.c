#include "io/text/number.h"

#include <glib.h>

bool text_to_number(const char *word, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(word, &end);
    return end != word && *end == '\0';
}

static Decimal formatted(const char *format, double number) {
    Decimal result = {0};
    g_ascii_formatd(result.digits, sizeof result.digits, format, number);
    return result;
}

Decimal decimal(double number) {
    static const char *const FORMATS[] = {"%.15g", "%.16g"};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        const Decimal result = formatted(FORMATS[i], number);
        if (g_ascii_strtod(result.digits, NULL) == number) {
            return result;
        }
    }
    return formatted("%.17g", number);
}

Decimal single_decimal(double number) {
    return formatted("%.9g", number);
}
