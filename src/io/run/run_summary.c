#include "io/run/run_summary.h"

#include <math.h>

#include "io/run/outdir.h"
#include "io/run/posterior_table.h"
#include "judging/edges.h"
#include "judging/summary.h"

static const char *const SHOWN[] = {
    "chirp_mass",    "total_mass",
    "mass_ratio",    "mass_1_source",
    "mass_2_source", "a_1",
    "a_2",           "tilt_1",
    "chi_eff",       "chi_p",
    "theta_jn",      "luminosity_distance",
    "redshift",      "network_matched_filter_snr",
};

/* Enough to show the interval's width to two or three figures. */
static int decimals_for(Interval interval) {
    const double width = interval.upper - interval.lower;
    return width > 1e-9 ? (int)fmax(0, fmin(8, 2 - floor(log10(width) + 0.5))) : 3;
}

static void append_parameters(GString *text, const Analysis *analysis, const Posterior *answer) {
    g_autoptr(Table) table = posterior_table(analysis, answer);
    const Point truth =
        analysis->has_injection
            ? point_from_parameters(&analysis->injection, analysis->reference_frequency_hz,
                                    prior_cosmology(analysis->prior))
            : point_unknown();
    g_string_append_printf(text, "%-27s %10s %23s%s\n", "parameter", "median", "90% interval",
                           analysis->has_injection ? "      truth" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++) {
        const Interval interval =
            interval_of(table_numbers(table, SHOWN[i], NULL), answer->sample_count);
        const int decimals = decimals_for(interval);
        g_autofree char *range =
            g_strdup_printf("%.*f to %.*f", decimals, interval.lower, decimals, interval.upper);
        g_string_append_printf(text, "%-27s %10.*f %23s", SHOWN[i], decimals, interval.median,
                               range);
        const Quantity quantity = quantity_named(SHOWN[i]);
        const double value = quantity == QUANTITY_COUNT ? NAN : truth.value[quantity];
        if (!isnan(value)) {
            const bool missed = value < interval.lower - 1e-9 || value > interval.upper + 1e-9;
            g_string_append_printf(text, " %10.*f%s", decimals, value, missed ? "  outside" : "");
        }
        g_string_append_c(text, '\n');
    }
}

static void append_models(GString *text, const Analysis *analysis, const Outcome *outcome) {
    const Posterior *answer = &outcome->posteriors[0];
    g_string_append_printf(text, "\n%-18s %17s %22s %18s %10s %7s\n", "model", "ln Bayes factor",
                           "posterior probability", "mean prior weight", "waveforms", "failed");
    for (int i = 0; i < analysis->model_count; i++) {
        const Posterior *alone = outcome_of_model(outcome, i);
        g_string_append_printf(text, "%-18s %9.2f +- %4.2f %22.3f %18.3f %10ld %7ld\n",
                               analysis->models[i].name, alone->log_bayes_factor,
                               alone->log_evidence_error, answer->model_probability[i],
                               answer->mean_prior_weight[i], outcome->models[i].waveforms,
                               outcome->models[i].failures);
    }
    if (analysis->model_count > 1) {
        g_string_append_printf(text, "%-18s %9.2f +- %4.2f\n", "together", answer->log_bayes_factor,
                               answer->log_evidence_error);
    }
}

static void append_domain(GString *text, const Job *job, const Posterior *answer) {
    if (job->analysis.model_count == 1) {
        return;
    }
    g_string_append_printf(text, "%.1f%% of the posterior lies outside the domain of the fits.\n",
                           100 * answer->share_outside_fits);
    if (answer->share_outside_fits > 0.5) {
        g_autofree char *path = run_result_path(job, EQUALLY_WEIGHTED, 0);
        g_string_append_printf(text,
                               "Warning: the ranking of models is therefore an extrapolation. "
                               "Compare with the equal-weight result, %s.\n",
                               path);
    }
}

static void append_edges(GString *text, const Prior *prior, const Posterior *answer) {
    Edge edges[MAX_EDGES];
    const int count = pressed_edges(prior, answer, edges);
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text,
                               "Warning: the posterior presses on an edge of the prior: the %s of "
                               "%s, %.14g. Widen the prior unless that edge is meant.\n",
                               edges[i].is_maximum ? "maximum" : "minimum",
                               quantity_name(edges[i].quantity), edges[i].value);
    }
}

static void append_files(GString *text, const Job *job, const Outcome *outcome) {
    for (int i = 0; i < outcome->posterior_count; i++) {
        const Posterior *posterior = &outcome->posteriors[i];
        g_autofree char *path = run_result_path(job, posterior->weighting, posterior->model);
        g_string_append_printf(text, "%s: %.0f effective samples, %s%s\n", path,
                               posterior->effective_samples,
                               posterior->converged ? "converged" : "NOT CONVERGED: ",
                               posterior->converged ? "" : posterior->doubt);
    }
    g_string_append_printf(text, "Sampling took %.1f s, and %.1f s of CPU time.\n",
                           outcome->wall_seconds, outcome->cpu_seconds);
}

char *run_summary(const Job *job, const Outcome *outcome) {
    const Posterior *answer = &outcome->posteriors[0];
    GString *text = g_string_new(NULL);
    if (answer->sample_count > 0) {
        append_parameters(text, &job->analysis, answer);
    }
    append_models(text, &job->analysis, outcome);
    g_string_append_c(text, '\n');
    append_domain(text, job, answer);
    append_edges(text, job->analysis.prior, answer);
    append_files(text, job, outcome);
    return g_string_free(text, FALSE);
}
