/* Numbers as text, whatever the locale. */
#pragma once

#include <stdbool.h>

/* Whether the whole word is a number, in any spelling of strtod's. NaN and infinity count. */
bool text_to_number(const char *word, double *number);

typedef struct {
    char digits[32];
} Decimal;

/* With the fewest of 15 to 17 digits that read back as the same double. */
Decimal decimal(double number);

/* With as many as a float has. */
Decimal single_decimal(double number);
