#include "judging/summary.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>

#include "base/sort.h"

Interval interval_of(const double *values, int count) {
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    sort_numbers(sorted, count);
    return (Interval){gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.05),
                      gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.5),
                      gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.95)};
}

const char *weighting_name(Weighting weighting) {
    static const char *const NAMES[] = {
        [CHOSEN_PRIOR] = "model-prior",
        [EVIDENCE_WEIGHTED] = "evidence",
        [EQUALLY_WEIGHTED] = "equal",
        [SINGLE_MODEL] = "single",
    };
    return NAMES[weighting];
}

const Posterior *outcome_of_model(const Outcome *outcome, int model) {
    for (int i = 0; i < outcome->posterior_count; i++) {
        const Posterior *posterior = &outcome->posteriors[i];
        if (posterior->weighting == SINGLE_MODEL && posterior->model == model) {
            return posterior;
        }
    }
    return &outcome->posteriors[0];
}
