#include "io/text/options.h"

#include <math.h>

#include "base/names.h"
#include "base/suggest.h"
#include "io/text/arithmetic.h"

const OptionHelp *option_described(const OptionHelp *known, const char *name) {
    for (const OptionHelp *option = known; option && option->name; option++) {
        if (same_name(option->name, name)) {
            return option;
        }
    }
    return NULL;
}

bool check_option_names(Options options, const OptionHelp *known, ChorusError *error) {
    for (int i = 0; i < options.count; i++) {
        if (option_described(known, options.items[i].name)) {
            continue;
        }
        Suggestion suggestion = {.typed = options.items[i].name};
        for (const OptionHelp *option = known; option->name; option++) {
            suggestion_offer(&suggestion, option->name);
        }
        return bad_input(error, "unknown option %s; the nearest is %s", suggestion.typed,
                         suggestion.nearest);
    }
    return true;
}

const char *option_text(Options options, const char *name, const char *otherwise) {
    for (int i = options.count - 1; i >= 0; i--) {
        if (same_name(options.items[i].name, name)) {
            return options.items[i].value;
        }
    }
    return otherwise;
}

bool option_number(Options options, const char *name, double *number, ChorusError *error) {
    const char *text = option_text(options, name, NULL);
    return !text || (arithmetic_value(text, number) && !isnan(*number)) ||
           bad_input(error, "--%s: `%s` is not a number", name, text);
}

bool option_within(Options options, const char *name, double least, double greatest, double *number,
                   ChorusError *error) {
    return option_number(options, name, number, error) &&
           ((*number >= least && *number <= greatest) ||
            bad_input(error, "--%s: %g is outside %g to %g", name, *number, least, greatest));
}

bool option_whole(Options options, const char *name, int least, int greatest, int *number,
                  ChorusError *error) {
    double value = *number;
    if (!option_within(options, name, least, greatest, &value, error)) {
        return false;
    }
    *number = (int)value;
    return *number == value || bad_input(error, "--%s: %g is not a whole number", name, value);
}

bool option_choice(Options options, const char *name, const char *const *choices, int *index,
                   ChorusError *error) {
    const char *text = option_text(options, name, choices[*index]);
    for (*index = 0; choices[*index]; ++*index) {
        if (same_name(choices[*index], text)) {
            return true;
        }
    }
    g_autofree char *list = g_strjoinv(" or ", (char **)choices);
    return bad_input(error, "--%s takes %s, not `%s`", name, list, text);
}
