#include "io/result/samples.h"

#include <math.h>

#include "analysis/score.h"
#include "io/prior/reader.h"
#include "io/text/literal.h"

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

bool score_samples(Result *samples, Result *truth, int truth_row, const Prior *prior, int count,
                   const char *const *names, double *scores, double *widths, ChorusError *error) {
    const int rows = table_row_count(samples->posterior);
    for (int i = 0; i < count; i++) {
        const double *values = result_column(samples, names[i], error);
        const double *truths = values ? result_column(truth, names[i], error) : NULL;
        if (!truths) {
            return false;
        }
        const Quantity quantity = quantity_named(names[i]);
        const double range =
            prior && quantity != QUANTITY_COUNT
                ? prior_range(prior, quantity, result_reference_frequency_hz(samples))
                : NAN;
        scores[i] = recovery_score(values, rows, truths[truth_row], parameter_period(names[i]));
        widths[i] = recovery_width(values, rows, range, parameter_period(names[i]));
    }
    return true;
}
