/* `--name VALUE` pairs, from a command line or a caller of the library. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name; /* without its dashes */
    const char *value;
} Option;

typedef struct {
    int count;
    const Option *items;
} Options;

/* The last value given under that name, or `otherwise`. */
const char *option_text(Options options, const char *name, const char *otherwise);

/* Leaves `number` as it is when the option is absent. Refuses NaN. */
bool option_number(Options options, const char *name, double *number, ChorusError *error);
