#include "cli/command.h"
#include "io/result/samples.h"

/* The row of that name, or the only one. */
static int row_named(const Table *table, const char *name, ChorusError *error) {
    if (!name && table_row_count(table) == 1) {
        return 0;
    }
    for (int row = 0; name && row < table_row_count(table); row++) {
        if (g_strcmp0(table_text(table, "name", row), name) == 0) {
            return row;
        }
    }
    if (name) {
        bad_input(error, "%s: no row has %s in a column `name`", table_source(table), name);
    } else {
        bad_input(error, "%s: the truth must be one row, not %d; --name picks one",
                  table_source(table), table_row_count(table));
    }
    return -1;
}

/* The truth shares the samples' reference frequency and cosmology. */
static int read_truth(Options options, const Result *samples, Result *truth, ChorusError *error) {
    const char *path = option_text(options, "truth", NULL);
    truth->fields = json_incref(samples->fields);
    truth->posterior = path ? table_read(path, error) : result_injection(samples);
    if (!path && !truth->posterior) {
        bad_input(error, "%s holds no injection; give the truth with --truth",
                  table_source(samples->posterior));
    }
    return truth->posterior ? row_named(truth->posterior, option_text(options, "name", NULL), error)
                            : -1;
}

static bool print_scores(Result *samples, Result *truth, int truth_row, const Prior *prior,
                         GStrv names, ChorusError *error) {
    const int count = (int)g_strv_length(names);
    g_autofree double *scores = g_new(double, count);
    g_autofree double *widths = g_new(double, count);
    if (!score_samples(samples, truth, truth_row, prior, count, (const char *const *)names, scores,
                       widths, error)) {
        return false;
    }
    g_autoptr(Table) table = table_create("the scores", count);
    table_set_texts(table, "parameter", (const char *const *)names);
    table_set_numbers(table, "score", scores);
    table_set_numbers(table, "width", widths);
    return table_write(table, stdout, error);
}

static bool score(const Arguments *arguments, ChorusError *error) {
    g_auto(Result) samples = {0};
    g_auto(Result) truth = {0};
    if (!result_read(arguments->operands[0], &samples, error)) {
        return false;
    }
    const int truth_row = read_truth(arguments->options, &samples, &truth, error);
    if (truth_row < 0) {
        return false;
    }
    Prior *prior = prior_of_samples(arguments->options, &samples, error);
    if (!prior && option_text(arguments->options, "prior-file", NULL)) {
        return false;
    }
    if (!prior) {
        fprintf(stderr, "The widths need --prior-file: %s\n", error->message);
    }
    g_auto(GStrv) names =
        parameter_names(arguments->options, "total_mass,mass_ratio,chi_eff,chi_p");
    const bool done = print_scores(&samples, &truth, truth_row, prior, names, error);
    prior_free(prior);
    return done;
}

const Command SCORE_COMMAND = {
    .name = "score",
    .operands = "SAMPLES",
    .summary = "Print how well a posterior recovers the truth, and how narrowly",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        (const OptionHelp[]){
            {"truth", "POINTS", "The true binary; by default the result's injection"},
            {"name", "NAME", "The row of POINTS to take, by its column `name`"},
            {"prior-file", "FILE", "The prior, for the widths; by default the result's own"},
            {"parameters", "A,B,C", "By default total_mass, mass_ratio, chi_eff and chi_p"},
            {0}},
    .run = score,
};
