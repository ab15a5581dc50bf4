#include "accuracy/band.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <string.h>

#include "base/vector.h"
#include "binary/masses.h"

/* In units of the total mass: no ringdown is this fast, or lasts this long. */
static const double HIGHEST_FREQUENCY = 0.4;
static const double RINGDOWN_TIME = 200;

/* The widest step, as a share of the frequency. */
static const double WIDEST_STEP = 0.03;

bool band_init(SparseBand *band, const NoiseCurve *noise, double minimum_frequency_hz,
               double maximum_frequency_hz, double duration_s) {
    const int end_bin = (int)floor(maximum_frequency_hz * duration_s) + 1;
    *band = (SparseBand){.duration_s = duration_s,
                         .first_bin = (int)ceil(minimum_frequency_hz * duration_s),
                         .end_bin = end_bin,
                         .inverse_psd = g_new0(double, end_bin),
                         .bins = g_new(int, end_bin),
                         .root_weight = g_new(double, end_bin),
                         .strain = g_new(double complex, end_bin)};
    int sensitive_bins = 0;
    for (int k = band->first_bin; k < end_bin; k++) {
        band->inverse_psd[k] = 1 / noise_curve_at(noise, k / duration_s);
        sensitive_bins += band->inverse_psd[k] > 0;
    }
    return sensitive_bins > 1;
}

void band_clear(SparseBand *band) {
    g_free(band->inverse_psd);
    g_free(band->bins);
    g_free(band->root_weight);
    g_free(band->strain);
    harmonics_free(&band->harmonics);
}

static double total_mass_s(const Binary *binary) {
    return (binary->mass_1_msun + binary->mass_2_msun) * LAL_MTSUN_SI;
}

static double chirp_mass_s(const Binary *binary) {
    return total_mass_s(binary) *
           pow(symmetric_from_ratio(binary->mass_2_msun / binary->mass_1_msun), 0.6);
}

double band_duration_s(const Binary *binary, double start_frequency_hz) {
    /* High spins lengthen the signal, and a time-domain model needs room for its taper. */
    return fmax(4,
                exp2(ceil(log2(1.5 * chirp_time_s(chirp_mass_s(binary), start_frequency_hz) + 1))));
}

/* The step resolves the beat between the modes that pass a frequency first and last. The first has
 * m = 5, and high spins stretch its lead. */
static int step_in_bins(const SparseBand *band, const Binary *binary, int bin) {
    const double lead_s =
        1.3 * chirp_time_s(chirp_mass_s(binary), 2.0 / 5 * bin / band->duration_s);
    const double span_s = lead_s + RINGDOWN_TIME * total_mass_s(binary) + band->longest_delay_s;
    return (int)fmax(1, fmin(band->duration_s / span_s, WIDEST_STEP * bin));
}

/* Each bin's weight is shared between the nodes on either side, so no line in the noise is lost. */
static void weigh_nodes(SparseBand *band) {
    double *weight = band->root_weight;
    memset(weight, 0, band->count * sizeof *weight);
    for (int i = 0; i + 1 < band->count; i++) {
        const double *inverse_psd = band->inverse_psd + band->bins[i];
        const int step = band->bins[i + 1] - band->bins[i];
        for (int k = 0; k <= step; k++) {
            const double share = inverse_psd[k] * (k == 0 || k == step ? 0.5 : 1) / step;
            weight[i] += share * (step - k);
            weight[i + 1] += share * k;
        }
    }
    for (int i = 0; i < band->count; i++) {
        weight[i] = sqrt(4 * weight[i] / band->duration_s);
    }
}

void band_place(SparseBand *band, const Binary *binary) {
    band->longest_delay_s = 0.02 + 100 * total_mass_s(binary);
    const double silent_bin = HIGHEST_FREQUENCY / total_mass_s(binary) * band->duration_s;
    const int last_bin = (int)CLAMP(silent_bin, band->first_bin + 1, band->end_bin - 1);
    band->count = 0;
    for (int k = band->first_bin; k < last_bin; k += step_in_bins(band, binary, k)) {
        band->bins[band->count++] = k;
    }
    band->bins[band->count++] = last_bin;
    band->length = 2 * padded_to_lanes(band->count);
    weigh_nodes(band);
    if (band->harmonics.capacity < band->count) {
        harmonics_free(&band->harmonics);
        band->harmonics = harmonics_create(band->count);
    }
}

bool band_observe(SparseBand *band, Model *model, View view) {
    return model->kind->observe(model->workspace, view, (Frequencies){band->count, band->bins},
                                &band->harmonics);
}

void band_whiten(SparseBand *band, double phase, float *polarisations) {
    /* Here signal-to-noise ratios are near one, far from the limits of a float. */
    const double distance_mpc = 1e4;
    memset(polarisations, 0, sizeof(float) * POLARISATIONS * band->length);
    for (int p = 0; p < POLARISATIONS; p++) {
        harmonics_sum(&band->harmonics, band->count, p, phase, distance_mpc, band->strain);
        float *real = polarisations + p * band->length;
        float *imag = real + band->length / 2;
        for (int k = 0; k < band->count; k++) {
            real[k] = band->root_weight[k] * creal(band->strain[k]);
            imag[k] = band->root_weight[k] * cimag(band->strain[k]);
        }
    }
}

VECTORISED void band_advance(const SparseBand *band, const float *waveform, double time_s,
                             float *advanced) {
    const int half = band->length / 2;
    const int *bins = band->bins;
    const double turns_a_bin = time_s / band->duration_s;
    memset(advanced, 0, sizeof(float) * band->length);
#pragma omp simd
    for (int k = 0; k < band->count; k++) {
        float sine;
        float cosine;
        sincos_turns(bins[k] * turns_a_bin, &sine, &cosine);
        advanced[k] = waveform[k] * cosine - waveform[half + k] * sine;
        advanced[half + k] = waveform[k] * sine + waveform[half + k] * cosine;
    }
}

VECTORISED double band_dot(const SparseBand *band, const float *first, const float *second) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < band->length; k++) {
        sum += (double)first[k] * second[k];
    }
    return sum;
}
