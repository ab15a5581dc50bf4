#include "analysis/plain_samples.h"

#include <glib.h>
#include <math.h>

#include "likelihood/plain_calibration.h"

/* At every `step`-th sample. */
static void fill_values(const Network *network, Model *model, int count, int step,
                        const Sample *samples, PlainValue *values) {
    PlainLikelihood *plain = plain_likelihood_create(network);
    PlainCalibration *calibration =
        network_curve_values(network) > 0 ? plain_calibration_create(network) : NULL;
    for (int n = 0; n < count; n += step) {
        const Parameters *parameters = &samples[n].parameters;
        values[n].log_likelihood = NAN;
        if (plain_overlaps(plain, model, parameters, &values[n].overlaps)) {
            values[n].log_likelihood =
                overlaps_log_likelihood(&values[n].overlaps, network->count) +
                (calibration
                     ? plain_calibration_gain(calibration, plain, parameters, samples[n].curves)
                     : 0);
        }
    }
    plain_calibration_free(calibration);
    plain_likelihood_free(plain);
}

PlainValue *plain_values_at(const Analysis *analysis, const ModelSettings *settings, int count,
                            const Sample *samples, ChorusError *error) {
    const int threads = CLAMP(count, 1, analysis->threads);
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    for (int thread = 0; thread < threads; thread++) {
        g_ptr_array_add(models, model_create(settings, error));
        if (!models->pdata[thread]) {
            return NULL;
        }
    }
    PlainValue *values = g_new0(PlainValue, MAX(count, 1));
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; thread++) {
        fill_values(&analysis->network, models->pdata[thread], count - thread, threads,
                    samples + thread, values + thread);
    }
    return values;
}
