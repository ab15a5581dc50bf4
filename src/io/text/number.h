/* Numbers as text, whatever the locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Whether the whole word is a number, in any spelling of strtod's. NaN and infinity count. */
bool text_to_number(const char *word, double *number);

typedef struct {
    char digits[32];
} Decimal;

/* The shortest decimal that reads back as the same double, laid out as by %.15g, or by %.16g or
 * %.17g if it has that many digits. */
Decimal decimal(double number);

/* As by %.*g, with up to 17 digits. */
Decimal rounded_decimal(double number, int digit_count);

G_END_DECLS
