#include "detector/injection.h"

#include <glib.h>
#include <math.h>

#include "base/numpy_random.h"

static void add_signal(const Polarisations *signal, Response response, double arrival_turns,
                       int bin_count, double complex *strain) {
    for (int k = 0; k < bin_count; k++) {
        strain[k] +=
            (response.plus * signal->strain[PLUS][k] + response.cross * signal->strain[CROSS][k]) *
            cexp(-2 * M_PI * I * arrival_turns * k);
    }
}

void inject_into_network(Network *network, const Polarisations *signal,
                         const Parameters *parameters) {
    for (int i = 0; i < network->count; i++) {
        Detector *detector = &network->detectors[i];
        const Response response = detector_response(detector, parameters);
        const double arrival_s = parameters->geocent_time - network->start_time + response.delay_s;
        add_signal(signal, response, arrival_s / network->duration_s, network->end_bin,
                   detector->strain);
    }
}

void inject_into_series(Series *series, const Detector *detector, const Polarisations *signal,
                        const Parameters *parameters) {
    const Response response = detector_response(detector, parameters);
    const double arrival_s = parameters->geocent_time - series->start_time + response.delay_s;
    g_autofree double complex *spectrum = g_new0(double complex, signal->bin_count);
    add_signal(signal, response, rint(arrival_s * series->rate_hz) / series->count,
               signal->bin_count, spectrum);
    series_add_spectrum(series, spectrum, signal->bin_count);
}

/* For each detector in turn, bilby draws the real part of every bin and then the imaginary. */
void add_gaussian_noise(Network *network, int sample_count, uint64_t seed) {
    NumpyRandom random = numpy_random(seed);
    const double complex parts[] = {1, I};
    for (int i = 0; i < network->count; i++) {
        const Detector *detector = &network->detectors[i];
        for (int part = 0; part < 2; part++) {
            for (int k = 0; k <= sample_count / 2; k++) {
                const double normal = numpy_normal(&random);
                if (k < network->end_bin && 2 * k < sample_count && detector->inverse_psd[k] > 0) {
                    const double variance = network->duration_s / (4 * detector->inverse_psd[k]);
                    detector->strain[k] += parts[part] * normal * sqrt(variance);
                }
            }
        }
    }
}
