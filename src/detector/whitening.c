#include "detector/whitening.h"

#include <glib.h>
#include <math.h>

static const double QUIET_SHARE = 1e-3;
static const double ROLL_OFF = 0.25;

static double power_in_bin(const Network *network, int k) {
    double power = 0;
    for (int i = 0; i < network->count; i++) {
        const Detector *detector = &network->detectors[i];
        power += detector->inverse_psd[k] * creal(detector->strain[k] * conj(detector->strain[k]));
    }
    return power;
}

double loud_band_end_hz(const Network *network) {
    double total = 0;
    for (int k = network->first_bin; k < network->end_bin; k++) {
        total += power_in_bin(network, k);
    }
    int k = network->end_bin;
    for (double above = 0; k > network->first_bin && above <= QUIET_SHARE * total;) {
        above += power_in_bin(network, --k);
    }
    return k / network->duration_s;
}

Series whitened_strain(const Network *network, int detector, double rate_hz, double top_hz) {
    const Detector *own = &network->detectors[detector];
    g_autofree double complex *spectrum = g_new0(double complex, network->end_bin);
    double variance = 0; /* of noise, whose density is 1 once whitened */
    for (int k = network->first_bin; k < network->end_bin; k++) {
        const double beyond = CLAMP((k / network->duration_s / top_hz - 1) / ROLL_OFF, 0, 1);
        const double gain = own->inverse_psd[k] > 0 ? (1 + cos(M_PI * beyond)) / 2 : 0;
        spectrum[k] = gain * sqrt(own->inverse_psd[k]) * own->strain[k];
        variance += gain * gain / network->duration_s;
    }
    for (int k = network->first_bin; variance > 0 && k < network->end_bin; k++) {
        spectrum[k] /= sqrt(variance);
    }
    const int count = (int)rint(network->duration_s * rate_hz);
    Series series = {network->start_time, rate_hz, count, g_new0(double, count)};
    series_add_spectrum(&series, spectrum, network->end_bin);
    return series;
}
