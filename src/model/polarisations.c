#include "model/polarisations.h"

#include <glib.h>
#include <math.h>

Polarisations polarisations_create(const ModelSettings *settings, int bin_count) {
    const double duration_s = settings->duration_s;
    const Frequencies band = frequencies_create(
        first_bin_from(settings->start_frequency_hz, duration_s),
        MIN(bin_count, end_bin_after(settings->maximum_frequency_hz, duration_s)));
    return (Polarisations){
        .bin_count = bin_count,
        .strain = {g_new0(double complex, bin_count), g_new0(double complex, bin_count)},
        .band = band,
        .harmonics = harmonics_create(band.count),
    };
}

void polarisations_free(Polarisations *polarisations) {
    g_free(polarisations->strain[PLUS]);
    g_free(polarisations->strain[CROSS]);
    frequencies_free(&polarisations->band);
    harmonics_free(&polarisations->harmonics);
}

bool model_polarisations(Model *model, const Parameters *parameters, Polarisations *polarisations) {
    const Frequencies band = polarisations->band;
    if (band.count == 0 || !model_harmonics(model, parameters, band, &polarisations->harmonics)) {
        return false;
    }
    double complex total = 0;
    for (int p = 0; p < POLARISATIONS; p++) {
        double complex *strain = polarisations->strain[p] + band.bins[0];
        harmonics_sum(&polarisations->harmonics, band.count, p, 0, parameters->luminosity_distance,
                      strain);
        for (int k = 0; k < band.count; k++) {
            total += strain[k];
        }
    }
    return isfinite(cabs(total));
}
