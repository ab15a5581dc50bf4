#include <math.h>

#include "cli/command.h"
#include "io/result/samples.h"
#include "io/text/text.h"
#include "judging/divergence.h"

static const char USUAL_PARAMETERS[] =
    "chirp_mass mass_ratio total_mass mass_1 mass_2 chi_eff chi_p a_1 a_2 tilt_1 tilt_2 phi_12 "
    "phi_jl theta_jn phase psi ra dec luminosity_distance geocent_time";

static bool has_numbers(Result *result, const char *name) {
    return *name && table_has(result->posterior, name) &&
           result_column(result, name, &(ChorusError){0});
}

/* Someone chose such a table's columns. A wider one is a dump of all that can be derived. */
static bool is_narrow_table(const Result *result) {
    return !json_object_size(result->fields) && table_column_count(result->posterior) <= 30;
}

/* The usual parameters that both offer and, for a narrow table, every other column in common. */
static GStrv shared_parameters(Result results[2]) {
    g_auto(GStrv) usual = text_words(USUAL_PARAMETERS);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **name = usual; *name; name++) {
        if (result_offers(&results[0], *name) && result_offers(&results[1], *name)) {
            g_strv_builder_add(names, *name);
        }
    }
    const bool has_table = is_narrow_table(&results[0]) || is_narrow_table(&results[1]);
    for (int i = 0; has_table && i < table_column_count(results[0].posterior); i++) {
        const char *name = table_column_name(results[0].posterior, i);
        if (!g_strv_contains((const char *const *)usual, name) && has_numbers(&results[1], name) &&
            has_numbers(&results[0], name)) {
            g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

/* Resampling repeats a binary, which adds no information. Rounding makes ties too, but not in
 * several columns at once. */
static double binary_repetition(Result *result) {
    static const Quantity TELLING[] = {MASS_1, MASS_RATIO, A_1, TILT_1, TILT_2, CHI_1, CHIRP_MASS};
    const int rows = table_row_count(result->posterior);
    g_autofree double *sums = g_new0(double, rows);
    int used = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(TELLING); i++) {
        if (has_numbers(result, quantity_name(TELLING[i]))) {
            const double *values =
                table_numbers(result->posterior, quantity_name(TELLING[i]), NULL);
            for (int row = 0; row < rows; row++) {
                sums[row] = sums[row] * G_PI + values[row];
            }
            used++;
        }
    }
    return used > 2 ? repetition_of(sums, rows) : 1;
}

static bool compare(const Arguments *arguments, ChorusError *error) {
    g_auto(Result) first = {0};
    g_auto(Result) second = {0};
    if (!result_read(arguments->operands[0], &first, error) ||
        !result_read(arguments->operands[1], &second, error)) {
        return false;
    }
    Result results[] = {first, second};
    Marginal draws[2];
    for (int i = 0; i < 2; i++) {
        draws[i] =
            (Marginal){NULL, table_row_count(results[i].posterior), binary_repetition(&results[i])};
    }
    g_auto(GStrv) names = option_text(arguments->options, "parameters", NULL)
                              ? parameter_names(arguments->options, "")
                              : shared_parameters(results);
    const int count = (int)g_strv_length(names);
    if (count == 0) {
        return bad_input(error, "%s and %s have no parameter in common",
                         table_source(first.posterior), table_source(second.posterior));
    }
    g_autofree double *divergences = g_new(double, count);
    g_autofree double *noises = g_new(double, count);
    for (int i = 0; i < count; i++) {
        draws[0].values = result_column(&first, names[i], error);
        draws[1].values = draws[0].values ? result_column(&second, names[i], error) : NULL;
        if (!draws[1].values) {
            return false;
        }
        const Divergence divergence =
            jensen_shannon(draws[0], draws[1], parameter_period(names[i]));
        divergences[i] = 1e3 * divergence.bits;
        noises[i] = 1e3 * divergence.noise_bits;
    }
    if (fabs(result_reference_frequency_hz(&first) - result_reference_frequency_hz(&second)) > 0) {
        fputs("The reference frequencies differ, so the spins' angles and the phase do too.\n",
              stderr);
    }
    g_autoptr(Table) table = table_create("the divergences", count);
    table_set_texts(table, "parameter", (const char *const *)names);
    table_set_numbers(table, "jsd_mbit", divergences);
    table_set_numbers(table, "noise_mbit", noises);
    return table_write(table, stdout, error);
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .operands = "SAMPLES SAMPLES",
    .summary = "Print the Jensen-Shannon divergences between two posteriors, in millibits",
    .least_operands = 2,
    .most_operands = 2,
    .options =
        (const OptionHelp[]){{"parameters", "A,B,C", "By default, the usual ones that both offer"},
                             {0}},
    .run = compare,
};
