#include "cli/imrct.h"

#include <math.h>
#include <stddef.h>

#include "analysis/summary.h"
#include "cli/command.h"
#include "io/result/samples.h"
#include "io/text/literal.h"
#include "io/text/text.h"

static bool read_cutoff(const char *word, Cutoff *cutoff, ChorusError *error) {
    *cutoff = (Cutoff){.frequency_hz = NAN};
    while (cutoff->rule < CUTOFF_RULES && !same_name(word, cutoff_name(cutoff->rule))) {
        cutoff->rule++;
    }
    if (cutoff->rule < CUTOFF_RULES) {
        g_strlcpy(cutoff->name, cutoff_name(cutoff->rule), sizeof cutoff->name);
        return true;
    }
    if (!text_to_number(word, &cutoff->frequency_hz) || !isnormal(cutoff->frequency_hz) ||
        cutoff->frequency_hz < 0) {
        return bad_input(error,
                         "--cutoff: %s is none of schwarzschild, kerr, adiabatic or a "
                         "frequency in Hz",
                         word);
    }
    g_strlcpy(cutoff->name, decimal(cutoff->frequency_hz).digits, sizeof cutoff->name);
    return true;
}

int read_cutoffs(const char *list, Cutoff cutoffs[MAX_CUTOFFS], ChorusError *error) {
    g_auto(GStrv) words = option_words(list);
    const int count = (int)g_strv_length(words);
    if (count == 0 || count > MAX_CUTOFFS) {
        return bad_input(error, "--cutoff takes 1 to %d cutoffs", MAX_CUTOFFS);
    }
    for (int i = 0; i < count; i++) {
        if (!read_cutoff(words[i], &cutoffs[i], error)) {
            return 0;
        }
    }
    return count;
}

/* The median of the network's optimal SNR, from its own column or the detectors'. NaN without. */
static bool read_snr(Result *result, double *snr, ChorusError *error) {
    static const char NETWORK[] = "network_optimal_snr";
    const Table *table = result->posterior;
    g_autofree double *squares = g_new0(double, table_row_count(table));
    bool any = false;
    for (int i = 0; i < table_column_count(table); i++) {
        const char *name = table_column_name(table, i);
        if (table_has(table, NETWORK) ? same_name(name, NETWORK)
                                      : same_name(name + strnlen(name, 2), "_optimal_snr")) {
            const double *values = result_column(result, name, error);
            if (!values) {
                return false;
            }
            for (int row = 0; row < table_row_count(table); row++) {
                squares[row] += values[row] * values[row];
            }
            any = true;
        }
    }
    *snr = any ? sqrt(interval_of(squares, table_row_count(table)).median) : NAN;
    return true;
}

/* The fits come first. Stored remnants serve only samples that have nothing else. */
static bool read_remnants(Result *result, Remnants *remnants, ChorusError *error) {
    const bool stored = !result_offers(result, quantity_name(FINAL_SPIN)) &&
                        table_has(result->posterior, "final_spin");
    remnants->count = table_row_count(result->posterior);
    remnants->mass_msun =
        result_column(result, stored ? "final_mass" : quantity_name(FINAL_MASS), error);
    remnants->spin =
        remnants->mass_msun
            ? result_column(result, stored ? "final_spin" : quantity_name(FINAL_SPIN), error)
            : NULL;
    return remnants->spin && read_snr(result, &remnants->snr, error);
}

bool test_parts(Result *inspiral, Result *ringdown, const Prior *prior, TestRow *row,
                ChorusError *error) {
    Remnants parts[SIGNAL_PARTS];
    if (!read_remnants(inspiral, &parts[INSPIRAL], error) ||
        !read_remnants(ringdown, &parts[RINGDOWN], error)) {
        return false;
    }
    row->snr[INSPIRAL] = parts[INSPIRAL].snr;
    row->snr[RINGDOWN] = parts[RINGDOWN].snr;
    row->consistency = consistency_test(parts[INSPIRAL], parts[RINGDOWN], prior);
    return true;
}

/* Of the first detector. NaN when the result does not say. */
static double band_edge_hz(const Result *result, const char *key) {
    json_t *detectors = json_at(result->fields, "meta_data/likelihood/interferometers");
    const json_t *edge = json_object_get(json_object_iter_value(json_object_iter(detectors)), key);
    return json_is_number(edge) ? json_number_value(edge) : NAN;
}

static bool describe_samples(const Result *inspiral, const Result *ringdown, TestRow *row,
                             ChorusError *error) {
    const char *one = result_model_name(inspiral) ? result_model_name(inspiral) : "unknown";
    const char *other = result_model_name(ringdown) ? result_model_name(ringdown) : "unknown";
    g_snprintf(row->model, sizeof row->model, same_name(one, other) ? "%s" : "%s/%s", one, other);
    row->cutoff = (Cutoff){"given", CUTOFF_RULES, band_edge_hz(ringdown, "minimum_frequency")};
    row->converged = !json_is_false(json_at(inspiral->fields, "meta_data/chorus/converged")) &&
                     !json_is_false(json_at(ringdown->fields, "meta_data/chorus/converged"));
    const double end_hz = band_edge_hz(inspiral, "maximum_frequency");
    return !(end_hz > row->cutoff.frequency_hz + 1) ||
           bad_input(error,
                     "the inspiral's band ends at %g Hz, above the ringdown's start at %g Hz",
                     end_hz, row->cutoff.frequency_hz);
}

static bool test_samples(const Arguments *arguments, GArray *rows, ChorusError *error) {
    const Options options = arguments->options;
    g_auto(Result) inspiral = {0};
    g_auto(Result) ringdown = {0};
    TestRow row = {0};
    if (!result_read(option_text(options, "inspiral", NULL), &inspiral, error) ||
        !result_read(option_text(options, "ringdown", NULL), &ringdown, error) ||
        !describe_samples(&inspiral, &ringdown, &row, error)) {
        return false;
    }
    const bool flat_prior = option_text(options, "flat-prior", NULL);
    Prior *prior = flat_prior ? prior_of_samples(arguments->keys, &inspiral, error) : NULL;
    if (flat_prior && !prior) {
        return error_within(error, "--flat-prior needs the prior, which --prior-file can give");
    }
    const bool done = test_parts(&inspiral, &ringdown, prior, &row, error);
    prior_free(prior);
    if (done && isnan(row.snr[INSPIRAL] + row.snr[RINGDOWN])) {
        fputs("The samples hold no SNR. The verdict assumes at least 6 in each part.\n", stderr);
    }
    g_array_append_val(rows, row);
    return done;
}

static bool print_deviations(Options options, ChorusError *error) {
    int count = 0;
    g_auto(Result) inspiral = {0};
    g_auto(Result) ringdown = {0};
    Remnants parts[SIGNAL_PARTS];
    if (!option_whole(options, "deviations", 1, MAX_DEVIATIONS, &count, error) ||
        !result_read(option_text(options, "inspiral", NULL), &inspiral, error) ||
        !result_read(option_text(options, "ringdown", NULL), &ringdown, error) ||
        !read_remnants(&inspiral, &parts[INSPIRAL], error) ||
        !read_remnants(&ringdown, &parts[RINGDOWN], error)) {
        return false;
    }
    g_autofree double *values = g_new(double, 2 * (size_t)count);
    consistency_deviations(parts[INSPIRAL], parts[RINGDOWN], count, values, values + count);
    g_autoptr(Table) table = table_create("the deviations", count);
    table_set_numbers(table, "mass_deviation", values);
    table_set_numbers(table, "spin_deviation", values + count);
    return table_write(table, stdout, error);
}

static const char *verdict_text(const TestRow *row) {
    if (!row->converged || row->consistency.verdict == TOO_QUIET) {
        return "undecided";
    }
    return row->consistency.verdict == CONSISTENT ? "True" : "False";
}

static bool print_rows(const TestRow *rows, int count, ChorusError *error) {
    static const struct {
        const char *name;
        size_t offset;
    } NUMBERS[] = {
        {"cutoff_hz", offsetof(TestRow, cutoff.frequency_hz)},
        {"inspiral_snr", offsetof(TestRow, snr[INSPIRAL])},
        {"ringdown_snr", offsetof(TestRow, snr[RINGDOWN])},
        {"mass_deviation", offsetof(TestRow, consistency.mass.mean)},
        {"mass_deviation_std", offsetof(TestRow, consistency.mass.deviation)},
        {"spin_deviation", offsetof(TestRow, consistency.spin.mean)},
        {"spin_deviation_std", offsetof(TestRow, consistency.spin.deviation)},
        {"d2d", offsetof(TestRow, consistency.d2d)},
    };
    const char *texts[3][MAX_CUTOFFS * (MAX_MODELS + 1)];
    bool converged = true;
    for (int i = 0; i < count; i++) {
        texts[0][i] = rows[i].model;
        texts[1][i] = rows[i].cutoff.name;
        texts[2][i] = verdict_text(&rows[i]);
        converged &= rows[i].converged;
        if (rows[i].consistency.verdict == TOO_QUIET) {
            fprintf(stderr, "No verdict for %s at the %s cutoff: one part's SNR is under 6.\n",
                    rows[i].model, rows[i].cutoff.name);
        }
    }
    g_autoptr(Table) table = table_create("the test", count);
    table_set_texts(table, "model", texts[0]);
    table_set_texts(table, "cutoff", texts[1]);
    for (size_t column = 0; column < G_N_ELEMENTS(NUMBERS); column++) {
        double values[G_N_ELEMENTS(texts[0])];
        for (int i = 0; i < count; i++) {
            values[i] = G_STRUCT_MEMBER(const double, &rows[i], NUMBERS[column].offset);
        }
        table_set_numbers(table, NUMBERS[column].name, values);
    }
    table_set_texts(table, "consistent", texts[2]);
    return table_write(table, stdout, error) &&
           (converged || not_converged(error, "a run is not converged, so its row has no verdict"));
}

static bool print_cutoffs(const char *path, ChorusError *error) {
    g_autoptr(Table) table = table_read(path, error);
    g_autofree Parameters *points =
        table ? table_parameters(table, PART_SPINS, 20, NULL, error) : NULL;
    if (!points) {
        return false;
    }
    g_autofree double *values = g_new(double, table_row_count(table) + 1);
    for (Quantity quantity = FINAL_MASS; quantity <= FINAL_SPIN; quantity++) {
        for (int row = 0; row < table_row_count(table); row++) {
            values[row] = quantity_value(quantity, &points[row]);
        }
        table_set_numbers(table, quantity_name(quantity), values);
    }
    for (CutoffRule rule = 0; rule < CUTOFF_RULES; rule++) {
        for (int row = 0; row < table_row_count(table); row++) {
            values[row] = cutoff_hz(rule, &points[row]);
        }
        g_autofree char *name = g_strconcat(cutoff_name(rule), "_hz", NULL);
        table_set_numbers(table, name, values);
    }
    return table_write(table, stdout, error);
}

static bool imrct(const Arguments *arguments, ChorusError *error) {
    const Options options = arguments->options;
    const char *points = option_text(options, "points", NULL);
    const char *list = option_text(options, "cutoff", NULL);
    const int halves =
        !!option_text(options, "inspiral", NULL) + !!option_text(options, "ringdown", NULL);
    if (halves == 1 || arguments->count + halves / 2 + !!points != 1) {
        return bad_input(error, "give CONFIG, or --inspiral and --ringdown, or --points");
    }
    for (int i = 0; arguments->count == 0 && i < arguments->keys.count; i++) {
        if (!same_name(arguments->keys.items[i].name, "prior-file")) {
            return bad_input(error, "--%s is no option without CONFIG",
                             arguments->keys.items[i].name);
        }
    }
    if (arguments->count == 0 && list) {
        return bad_input(error, "--cutoff is no option without CONFIG");
    }
    if (option_text(options, "deviations", NULL)) {
        return halves && !option_text(options, "flat-prior", NULL)
                   ? print_deviations(options, error)
                   : bad_input(error, "--deviations takes --inspiral and --ringdown alone");
    }
    if (points) {
        return print_cutoffs(points, error);
    }
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TestRow));
    Cutoff cutoffs[MAX_CUTOFFS];
    const int count = read_cutoffs(list ? list : "schwarzschild,kerr", cutoffs, error);
    const bool done = halves
                          ? test_samples(arguments, rows, error)
                          : count > 0 && test_configuration(arguments, cutoffs, count, rows, error);
    return done && print_rows((const TestRow *)rows->data, (int)rows->len, error);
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
