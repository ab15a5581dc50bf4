#include "io/options.h"

#include <math.h>

#include "io/arithmetic.h"
#include "io/literal.h"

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
