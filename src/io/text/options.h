/* `--name VALUE` pairs, from a command line or a caller of the library. */
#pragma once

#include "base/error.h"

typedef ChorusOption Option;
typedef ChorusOptions Options;

/* The last value given under that name, or `otherwise`. */
const char *option_text(Options options, const char *name, const char *otherwise);

/* Leaves `number` as it is when the option is absent. Refuses NaN. */
bool option_number(Options options, const char *name, double *number, ChorusError *error);

/* These too leave the value as it is when the option is absent. The ends are allowed. */
bool option_within(Options options, const char *name, double least, double greatest, double *number,
                   ChorusError *error);
bool option_whole(Options options, const char *name, int least, int greatest, int *number,
                  ChorusError *error);

/* The place of the value in a list that ends with NULL. */
bool option_choice(Options options, const char *name, const char *const *choices, int *index,
                   ChorusError *error);
