#include "io/consistency/parts.h"

#include <math.h>

#include "io/text/literal.h"
#include "judging/summary.h"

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

bool describe_parts(const Result *inspiral, const Result *ringdown, TestRow *row,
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

Table *deviations_table(Result *inspiral, Result *ringdown, int count, ChorusError *error) {
    Remnants parts[SIGNAL_PARTS];
    if (!read_remnants(inspiral, &parts[INSPIRAL], error) ||
        !read_remnants(ringdown, &parts[RINGDOWN], error)) {
        return NULL;
    }
    g_autofree double *values = g_new(double, 2 * (size_t)count);
    consistency_deviations(parts[INSPIRAL], parts[RINGDOWN], count, values, values + count);
    Table *table = table_create("the deviations", count);
    table_set_numbers(table, "mass_deviation", values);
    table_set_numbers(table, "spin_deviation", values + count);
    return table;
}
