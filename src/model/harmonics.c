#include "model/harmonics.h"

#include <glib.h>

#include "base/vector.h"

Harmonics harmonics_create(int frequency_count) {
    const int capacity = padded_to_lanes(frequency_count);
    const size_t floats = (size_t)MAX_HARMONICS * POLARISATIONS * 2 * capacity;
    return (Harmonics){.capacity = capacity,
                       .values = g_aligned_alloc0(floats, sizeof(float), LANES * sizeof(float))};
}

void harmonics_free(Harmonics *harmonics) {
    g_aligned_free(harmonics->values);
}

VECTORISED void harmonics_sum(const Harmonics *harmonics, int frequency_count, int polarisation,
                              double phase, double distance_mpc, double complex *strain) {
    for (int k = 0; k < frequency_count; k++) {
        strain[k] = 0;
    }
    for (int i = 0; i < harmonics->count; i++) {
        const double complex factor =
            cexp(I * harmonics->order[i] * phase) * (STRAIN_UNIT / distance_mpc);
        const float *real = harmonic_real(harmonics, i, polarisation);
        const float *imag = harmonic_imag(harmonics, i, polarisation);
        for (int k = 0; k < frequency_count; k++) {
            strain[k] += factor * (real[k] + I * imag[k]);
        }
    }
}
