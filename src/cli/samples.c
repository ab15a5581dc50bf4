#include "cli/samples.h"

#include "io/literal.h"
#include "io/prior_reader.h"

GStrv option_words(const char *list) {
    g_auto(GStrv) pieces = g_strsplit_set(list, ", []", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++) {
        if (**piece) {
            g_strv_builder_add(words, *piece);
        }
    }
    return g_strv_builder_end(words);
}

GStrv parameter_names(Options options, const char *otherwise) {
    GStrv names = option_words(option_text(options, "parameters", otherwise));
    for (char **name = names; *name; name++) {
        for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
            if (same_name(*name, quantity_name(quantity))) {
                g_set_str(name, quantity_name(quantity));
            }
        }
    }
    return names;
}

double parameter_period(const char *name) {
    const Quantity quantity = quantity_named(name);
    return quantity == QUANTITY_COUNT ? 0 : quantity_info(quantity)->period;
}

Prior *prior_of_samples(Options options, const Result *result, ChorusError *error) {
    const char *path = option_text(options, "prior-file", NULL);
    return path ? prior_read(&(PriorSettings){.file = path, .is_stored = true}, error)
                : result_prior(result, error);
}
