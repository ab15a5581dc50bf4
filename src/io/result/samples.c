#include "io/result/samples.h"

#include <math.h>

#include "io/prior/reader.h"
#include "io/text/literal.h"
#include "io/text/text.h"
#include "judging/score.h"

GStrv parameter_names(Options options, const char *otherwise) {
    GStrv names = text_words(option_text(options, "parameters", otherwise));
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
    g_autofree Quantity *quantities = g_new(Quantity, count);
    g_autofree double *ranges = g_new(double, count);
    for (int i = 0; i < count; i++) {
        quantities[i] = quantity_named(names[i]);
        ranges[i] = NAN;
    }
    if (prior) {
        prior_ranges(prior, result_reference_frequency_hz(samples), count, quantities, ranges);
    }
    for (int i = 0; i < count; i++) {
        const double *values = result_column(samples, names[i], error);
        const double *truths = values ? result_column(truth, names[i], error) : NULL;
        if (!truths) {
            return false;
        }
        scores[i] = recovery_score(values, rows, truths[truth_row], parameter_period(names[i]));
        widths[i] = recovery_width(values, rows, ranges[i], parameter_period(names[i]));
    }
    return true;
}
