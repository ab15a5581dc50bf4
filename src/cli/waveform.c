#include <math.h>
#include <omp.h>

#include "cli/points.h"
#include "io/text/number.h"
#include "model/polarisations.h"

/* Nine digits hold the floats that models work in. */
static void append_value(GString *text, double value) {
    g_string_append_c(text, '\t');
    g_string_append(text, value == 0 ? "0" : single_decimal(value).digits);
}

/* `signal` is NULL where the model failed. */
static void format_rows(int row, int bin_count, double duration_s, const Polarisations *signal,
                        GString *text) {
    g_autofree char *start = g_strdup_printf("%d\t", row);
    g_string_truncate(text, 0);
    for (int k = 0; k < bin_count; k++) {
        g_string_append(text, start);
        g_string_append(text, decimal(k / duration_s).digits);
        for (int p = 0; p < POLARISATIONS; p++) {
            append_value(text, signal ? creal(signal->strain[p][k]) : NAN);
            append_value(text, signal ? cimag(signal->strain[p][k]) : NAN);
        }
        g_string_append_c(text, '\n');
    }
}

static bool waveform(const Arguments *arguments, ChorusError *error) {
    g_auto(Points) points = {0};
    if (!points_load(arguments, LOAD_MODELS, PART_VIEW, &points, error) ||
        !check_distances(points.table, points.parameters, error)) {
        return false;
    }
    const double duration_s = points.job->analysis.network.duration_s;
    const int bin_count = evaluator_bin_count(points.evaluator);
    int failures = 0;
    puts("row\tfrequency\tplus_real\tplus_imag\tcross_real\tcross_imag");
#pragma omp parallel num_threads(points.threads) reduction(+ : failures)
    {
        Model *model = points.models[omp_get_thread_num()];
        Polarisations signal = polarisations_create(&model->settings, bin_count);
        GString *text = g_string_new(NULL);
#pragma omp for ordered schedule(dynamic)
        for (int row = 0; row < points.count; row++) {
            const bool done = model_polarisations(model, &points.parameters[row], &signal);
            failures += !done;
            format_rows(row, bin_count, duration_s, done ? &signal : NULL, text);
#pragma omp ordered
            fputs(text->str, stdout);
        }
        g_string_free(text, TRUE);
        polarisations_free(&signal);
    }
    points_report_failures(&points, failures, "nan");
    return true;
}

const Command WAVEFORM_COMMAND = {
    .name = "waveform",
    .operands = "CONFIG POINTS",
    .summary = "Print each point's polarisations, from 0 Hz to half the sampling frequency",
    .least_operands = 2,
    .most_operands = 2,
    .takes_keys = true,
    .run = waveform,
};
