#include <math.h>

#include "cli/command.h"
#include "cli/imrct_runs.h"
#include "io/consistency/verdicts.h"
#include "io/result/samples.h"
#include "io/text/literal.h"

static bool print_verdicts(const GArray *rows, ChorusError *error) {
    for (guint i = 0; i < rows->len; i++) {
        const TestRow *row = &g_array_index(rows, TestRow, i);
        if (isnan(row->snr[INSPIRAL] + row->snr[RINGDOWN])) {
            fputs("The samples hold no SNR. The verdict assumes at least 6 in each part.\n",
                  stderr);
        }
        if (row->consistency.verdict == TOO_QUIET) {
            fprintf(stderr, "No verdict for %s at the %s cutoff: one part's SNR is under 6.\n",
                    row->model, row->cutoff.name);
        }
    }
    g_autoptr(Table) table = verdicts_table(rows);
    return table_write(table, stdout, error) && check_tests_converged(rows, error);
}

static bool on_configuration(const Arguments *arguments, ChorusError *error) {
    const Options options = arguments->options;
    Cutoffs cutoffs;
    g_autoptr(Job) job =
        cutoffs_read(option_text(options, "cutoff", "schwarzschild,kerr"), &cutoffs, error)
            ? analysis_load(arguments->operands[0], arguments->keys, LOAD_EVERYTHING, error)
            : NULL;
    if (!job) {
        return false;
    }
    fputs(job->notes->str, stderr);
    g_autoptr(GArray) rows =
        run_consistency_tests(job, cutoffs, option_text(options, "flat-prior", NULL), error);
    return rows && print_verdicts(rows, error);
}

static bool print_deviations(Options options, Result *inspiral, Result *ringdown,
                             ChorusError *error) {
    int count = 0;
    g_autoptr(Table) table = option_whole(options, "deviations", 1, MAX_DEVIATIONS, &count, error)
                                 ? deviations_table(inspiral, ringdown, count, error)
                                 : NULL;
    return table && table_write(table, stdout, error);
}

static bool on_samples(const Arguments *arguments, ChorusError *error) {
    const Options options = arguments->options;
    g_auto(Result) inspiral = {0};
    g_auto(Result) ringdown = {0};
    TestRow row = {0};
    if (!result_read(option_text(options, "inspiral", NULL), &inspiral, error) ||
        !result_read(option_text(options, "ringdown", NULL), &ringdown, error) ||
        !describe_parts(&inspiral, &ringdown, &row, error)) {
        return false;
    }
    if (option_text(options, "deviations", NULL)) {
        return print_deviations(options, &inspiral, &ringdown, error);
    }
    const bool flat_prior = option_text(options, "flat-prior", NULL);
    Prior *prior = flat_prior ? prior_of_samples(arguments->keys, &inspiral, error) : NULL;
    if (flat_prior && !prior) {
        return error_within(error, "--flat-prior needs the prior, which --prior-file can give");
    }
    const bool done = test_parts(&inspiral, &ringdown, prior, &row, error);
    prior_free(prior);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TestRow));
    g_array_append_val(rows, row);
    return done && print_verdicts(rows, error);
}

static bool on_points(const char *path, ChorusError *error) {
    g_autoptr(Table) table = table_read(path, error);
    return table && add_cutoff_columns(table, error) && table_write(table, stdout, error);
}

/* Exactly one of the three forms, and no option that belongs to another. */
static bool check_form(const Arguments *arguments, ChorusError *error) {
    const Options options = arguments->options;
    const int parts =
        !!option_text(options, "inspiral", NULL) + !!option_text(options, "ringdown", NULL);
    if (parts == 1 || arguments->count + parts / 2 + !!option_text(options, "points", NULL) != 1) {
        return bad_input(error, "give CONFIG, or --inspiral and --ringdown, or --points");
    }
    for (int i = 0; arguments->count == 0 && i < arguments->keys.count; i++) {
        if (!same_name(arguments->keys.items[i].name, "prior-file")) {
            return bad_input(error, "--%s is no option without CONFIG",
                             arguments->keys.items[i].name);
        }
    }
    if (arguments->count == 0 && option_text(options, "cutoff", NULL)) {
        return bad_input(error, "--cutoff is no option without CONFIG");
    }
    return !option_text(options, "deviations", NULL) ||
           (parts && !option_text(options, "flat-prior", NULL)) ||
           bad_input(error, "--deviations takes --inspiral and --ringdown alone");
}

static bool imrct(const Arguments *arguments, ChorusError *error) {
    const char *points = option_text(arguments->options, "points", NULL);
    if (!check_form(arguments, error)) {
        return false;
    }
    if (points) {
        return on_points(points, error);
    }
    return arguments->count ? on_configuration(arguments, error) : on_samples(arguments, error);
}

const Command IMRCT_COMMAND = {
    .name = "imrct",
    .operands = "CONFIG | --inspiral SAMPLES --ringdown SAMPLES | --points POINTS",
    .summary = "Test whether the inspiral and the ringdown agree on the remnant",
    .least_operands = 0,
    .most_operands = 1,
    .options =
        (const OptionHelp[]){
            {"cutoff", "LIST",
             "Of schwarzschild, kerr, adiabatic and frequencies in Hz; by default the first two"},
            {"flat-prior", NULL,
             "Reweight to a flat prior on the deviations; tables need --prior-file"},
            {"inspiral", "SAMPLES", "A finished analysis below the cutoff"},
            {"ringdown", "SAMPLES", "One above it"},
            {"deviations", "N", "Only print this many samples of those two's deviations"},
            {"points", "POINTS", "Only print each binary's remnant and cutoffs"},
            {0}},
    .takes_keys = true,
    .run = imrct,
};
