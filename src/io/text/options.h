/* `--name VALUE` pairs, from a command line or a caller of the library. */
#pragma once

#include "base/error.h"

typedef ChorusOption Option;
typedef ChorusOptions Options;

typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* how the help shows its value; NULL for a flag, which reads "True" */
    const char *help;
} OptionHelp;

/* The option of that name in a list that ends with {0}, or NULL. The list may be NULL. */
const OptionHelp *option_described(const OptionHelp *known, const char *name);

/* Refuses an option that is not in such a list, with the nearest that is. */
bool check_option_names(Options options, const OptionHelp *known, ChorusError *error);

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
