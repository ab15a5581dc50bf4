#include "model/harmonics.h"

#include <glib.h>
#include <string.h>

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

void harmonics_clear(Harmonics *harmonics, int frequency_count) {
    const size_t bytes = padded_to_lanes(frequency_count) * sizeof(float);
    for (int i = 0; i < harmonics->count; i++) {
        for (int polarisation = 0; polarisation < POLARISATIONS; polarisation++) {
            memset(harmonic_real(harmonics, i, polarisation), 0, bytes);
            memset(harmonic_imag(harmonics, i, polarisation), 0, bytes);
        }
    }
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

VECTORISED bool harmonics_are_finite(const Harmonics *harmonics, int frequency_count) {
    int faults = 0;
    for (long array = 0; array < 2L * POLARISATIONS * harmonics->count; array++) {
        const float *values = harmonics->values + array * harmonics->capacity;
#pragma omp simd reduction(| : faults)
        for (int k = 0; k < frequency_count; k++) {
            faults |= !(fabsf(values[k]) < INFINITY);
        }
    }
    return !faults;
}

void harmonics_clear_padding(Harmonics *harmonics, int frequency_count) {
    for (long array = 0; array < 2L * POLARISATIONS * harmonics->count; array++) {
        for (int k = frequency_count; k < harmonics->capacity; k++) {
            harmonics->values[array * harmonics->capacity + k] = 0;
        }
    }
}
