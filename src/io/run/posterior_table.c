#include "io/run/posterior_table.h"

#include <math.h>
#include <string.h>

#include "io/run/calibration_result.h"

static double log_prior_of(const Analysis *analysis, const Sample *sample) {
    const Network *network = &analysis->network;
    double sum = prior_log_density(analysis->prior, &sample->parameters);
    for (long d = 0; sample->curves && d < network->count; d++) {
        const Calibration *calibration = &network->detectors[d].calibration;
        sum += calibration_log_prior(calibration,
                                     sample->curves + d * calibration_value_count(calibration));
    }
    return sum;
}

static void add_quantities(Table *table, const Analysis *analysis, const Posterior *posterior) {
    const size_t rows = posterior->sample_count;
    double *columns[QUANTITY_COUNT];
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        columns[quantity] = table_new_numbers(table, quantity_name(quantity));
    }
    double *log_likelihood = table_new_numbers(table, "log_likelihood");
    double *log_prior = table_new_numbers(table, "log_prior");
    g_autofree const char **models = g_new(const char *, rows + 1);
    for (size_t row = 0; row < rows; row++) {
        const Sample *sample = &posterior->samples[row];
        const Point point =
            point_from_parameters(&sample->parameters, analysis->reference_frequency_hz,
                                  prior_cosmology(analysis->prior));
        for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
            columns[quantity][row] = point.value[quantity];
        }
        log_likelihood[row] = overlaps_log_likelihood(&sample->overlaps, analysis->network.count);
        log_prior[row] = log_prior_of(analysis, sample);
        models[row] = analysis->models[sample->model].name;
    }
    table_set_texts(table, "waveform_approximant", models);
}

static void add_reference_time(Table *table, const Prior *prior, const Posterior *posterior) {
    double *times = table_new_numbers(table, prior_parameter_name(prior, GEOCENT_TIME));
    for (int row = 0; row < posterior->sample_count; row++) {
        const Parameters *parameters = &posterior->samples[row].parameters;
        times[row] = parameters->geocent_time + prior_time_delay_s(prior, parameters);
    }
}

/* Of detectors `first` to `end` - 1 together. A complex SNR takes PESummary's three columns. */
static void add_snrs(Table *table, const Posterior *posterior, const char *prefix, int first,
                     int end) {
    static const char *const NAMES[] = {"optimal_snr", "matched_filter_snr",
                                        "matched_filter_snr_abs", "matched_filter_snr_angle"};
    const size_t rows = posterior->sample_count;
    g_autofree double *columns = g_new(double, G_N_ELEMENTS(NAMES) * rows + 1);
    for (size_t row = 0; row < rows; row++) {
        double complex overlap = 0;
        double power = 0;
        for (int i = first; i < end; i++) {
            overlap += posterior->samples[row].overlaps.data_signal[i];
            power += posterior->samples[row].overlaps.signal_signal[i];
        }
        const double complex snr = power > 0 ? overlap / sqrt(power) : 0;
        columns[row] = sqrt(power);
        columns[rows + row] = creal(snr);
        columns[2 * rows + row] = cabs(snr);
        columns[3 * rows + row] = carg(snr);
    }
    for (size_t i = 0; i < (strcmp(prefix, "network") == 0 ? 2 : G_N_ELEMENTS(NAMES)); i++) {
        g_autofree char *name = g_strconcat(prefix, "_", NAMES[i], NULL);
        table_set_numbers(table, name, &columns[i * rows]);
    }
}

Table *posterior_table(const Analysis *analysis, const Posterior *posterior) {
    Table *table = table_create("the posterior", posterior->sample_count);
    add_quantities(table, analysis, posterior);
    add_reference_time(table, analysis->prior, posterior);
    for (int i = 0; i < analysis->network.count; i++) {
        add_snrs(table, posterior, analysis->network.detectors[i].name, i, i + 1);
    }
    add_snrs(table, posterior, "network", 0, analysis->network.count);
    calibration_add_columns(&analysis->network, posterior, table);
    return table;
}
