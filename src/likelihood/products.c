#include "likelihood/products.h"

#include <float.h>
#include <glib.h>
#include <string.h>

#include "base/matrix.h"

/* Plus and cross of one harmonic are nearly parallel. This keeps their small difference from
 * fitting the noise, as a share of their power. */
static const float SCAN_RIDGE = 0.01F;

/* A series is one polarisation of one harmonic: POLARISATIONS * harmonic + polarisation. */
static inline float complex overlap(const Products *products, int detector, int a, int b) {
    const Harmonics *harmonics = products->signal.seen[detector];
    const float *weights = products->compression->detectors[detector].power;
    const float *a_real = harmonic_real(harmonics, 0, a);
    const float *a_imag = harmonic_imag(harmonics, 0, a);
    const float *b_real = harmonic_real(harmonics, 0, b);
    const float *b_imag = harmonic_imag(harmonics, 0, b);
    const int count = padded_to_lanes(products->compression->nodes.count);
    float real[LANES] = {0};
    float imag[LANES] = {0};
    for (int first = 0; first < count; first += LANES) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            const int k = first + lane;
            real[lane] += weights[k] * (a_real[k] * b_real[k] + a_imag[k] * b_imag[k]);
            imag[lane] += weights[k] * (a_imag[k] * b_real[k] - a_real[k] * b_imag[k]);
        }
    }
    return lanes_sum(real) + I * lanes_sum(imag);
}

/* Adds each harmonic's power to `power`. */
VECTORISED static void fill_beats(Products *products, int detector, double *power) {
    const Harmonics *harmonics = products->harmonics;
    DetectorProducts *own = &products->detectors[detector];
    memset(own->beats, 0, sizeof own->beats);
    for (int a = 0; a < POLARISATIONS * harmonics->count; a++) {
        for (int b = 0; b <= a; b++) {
            const float complex value = overlap(products, detector, a, b);
            const int term = a % POLARISATIONS + b % POLARISATIONS;
            const int beat =
                harmonics->order[a / POLARISATIONS] - harmonics->order[b / POLARISATIONS];
            const float copies = a == b || term == 1 ? 1 : 2;
            own->beats[term][abs(beat)] += copies * (beat < 0 ? conjf(value) : value);
            products->beat_count = MAX(products->beat_count, abs(beat) + 1);
            if (a == b) {
                power[a / POLARISATIONS] += crealf(value);
            }
        }
    }
}

VECTORISED static void describe_dominant(Products *products, double power) {
    const Compression *compression = products->compression;
    const int plus = POLARISATIONS * products->dominant;
    float moment = 0;
    for (int d = 0; d < compression->detector_count; d++) {
        products->dominant_overlap[d][0] = overlap(products, d, plus, plus);
        products->dominant_overlap[d][1] = overlap(products, d, plus, plus + 1);
        products->dominant_overlap[d][2] = overlap(products, d, plus + 1, plus + 1);
        for (int p = 0; p < POLARISATIONS; p++) {
            const float *real = harmonic_real(products->signal.seen[d], products->dominant, p);
            const float *imag = harmonic_imag(products->signal.seen[d], products->dominant, p);
#pragma omp simd reduction(+ : moment)
            for (int k = 0; k < compression->nodes.count; k++) {
                const float bin = (float)compression->nodes.bins[k];
                moment += compression->detectors[d].power[k] * bin * bin *
                          (real[k] * real[k] + imag[k] * imag[k]);
            }
        }
    }
    products->dominant_rms_frequency_hz = sqrt(fabs(moment / power)) / compression->duration_s;
}

bool products_start(Products *products, const Compression *compression, Signal signal) {
    const Harmonics *harmonics = signal.seen[0];
    products->signal = signal;
    products->compression = compression;
    products->harmonics = harmonics;
    products->row_width = padded_to_lanes(2 * POLARISATIONS * harmonics->count);
    products->beat_count = 0;
    double power[MAX_HARMONICS] = {0};
    for (int d = 0; d < compression->detector_count; d++) {
        fill_beats(products, d, power);
    }
    double total = 0;
    products->dominant = 0;
    for (int i = 0; i < harmonics->count; i++) {
        total += power[i];
        products->dominant = power[i] > power[products->dominant] ? i : products->dominant;
    }
    if (!isfinite(total) || total <= 0) {
        return false;
    }
    products->dominant_share = power[products->dominant] / total;
    describe_dominant(products, power[products->dominant]);
    return true;
}

void products_free(Products *products) {
    for (int d = 0; d < MAX_DETECTORS; d++) {
        g_aligned_free(products->detectors[d].series);
    }
}

/* One series against the data at LANES times. */
typedef struct {
    float real[LANES], imag[LANES];
} SeriesBlock;

static inline void correlate(const Products *products, int detector, const float *weights,
                             int first_harmonic, int harmonic_count, SeriesBlock *series) {
    const Harmonics *harmonics = products->signal.seen[detector];
    /* The waveform's real and imaginary parts, each against those of the weights. */
    SeriesBlock parts[2 * POLARISATIONS * MAX_HARMONICS];
    const MatrixView left = {harmonic_real(harmonics, first_harmonic, PLUS), harmonics->capacity,
                             1};
    matrix_multiply(2 * POLARISATIONS * harmonic_count, products->compression->nodes.count,
                    2 * LANES, left, weights, (float *)parts);
    for (long s = 0; s < (long)POLARISATIONS * harmonic_count; s++) {
#pragma omp simd
        for (int t = 0; t < LANES; t++) {
            series[s].real[t] = parts[2 * s].real[t] - parts[2 * s + 1].imag[t];
            series[s].imag[t] = parts[2 * s].imag[t] + parts[2 * s + 1].real[t];
        }
    }
}

/* The likelihood at its best over a complex amplitude for each polarisation. */
static inline float dominant_score(const float complex *overlaps, float plus_real, float plus_imag,
                                   float cross_real, float cross_imag) {
    const float power = crealf(overlaps[0]) + crealf(overlaps[2]) + FLT_MIN;
    const float plus = crealf(overlaps[0]) / power + SCAN_RIDGE;
    const float cross = crealf(overlaps[2]) / power + SCAN_RIDGE;
    const float mixed_real = crealf(overlaps[1]) / power;
    const float mixed_imag = cimagf(overlaps[1]) / power;
    const float determinant = plus * cross - mixed_real * mixed_real - mixed_imag * mixed_imag;
    const float form = cross * (plus_real * plus_real + plus_imag * plus_imag) +
                       plus * (cross_real * cross_real + cross_imag * cross_imag) -
                       2 * mixed_real * (plus_real * cross_real + plus_imag * cross_imag) -
                       2 * mixed_imag * (plus_imag * cross_real - plus_real * cross_imag);
    return form / (2 * determinant * power);
}

VECTORISED void products_scan(const Products *products, int detector, float *scores) {
    const Compression *compression = products->compression;
    const float *weights = compression->detectors[detector].scan;
    for (int first = 0; first < compression->row_count / SCAN_STRIDE; first += LANES) {
        SeriesBlock series[POLARISATIONS];
        correlate(products, detector, weights, products->dominant, 1, series);
        weights += compression_block_size(compression);
#pragma omp simd
        for (int t = 0; t < LANES; t++) {
            scores[first + t] =
                dominant_score(products->dominant_overlap[detector], series[PLUS].real[t],
                               series[PLUS].imag[t], series[CROSS].real[t], series[CROSS].imag[t]);
        }
    }
}

VECTORISED void products_fill(Products *products, int detector, Span wanted) {
    const Compression *compression = products->compression;
    DetectorProducts *own = &products->detectors[detector];
    own->rows.first = MAX(0, wanted.first - TIME_TAPS / 2) / LANES * LANES;
    own->rows.end = MIN(compression->row_count, padded_to_lanes(wanted.end + TIME_TAPS / 2));
    floats_reserve(&own->series, &own->series_capacity,
                   (size_t)(own->rows.end - own->rows.first) * products->row_width);
    const int count = products->harmonics->count;
    float *row = own->series;
    for (int first = own->rows.first; first < own->rows.end; first += LANES) {
        SeriesBlock series[POLARISATIONS * MAX_HARMONICS] = {0};
        correlate(products, detector,
                  compression->detectors[detector].arrival +
                      first / LANES * compression_block_size(compression),
                  0, count, series);
        for (int t = 0; t < LANES; t++, row += products->row_width) {
            for (int s = 0; s < POLARISATIONS * count; s++) {
                const long at = s % POLARISATIONS * count + s / POLARISATIONS;
                row[2 * at] = series[s].real[t];
                row[2 * at + 1] = series[s].imag[t];
            }
        }
    }
}

void products_score_rows(const Products *products, int detector, Span rows, float *scores) {
    const DetectorProducts *own = &products->detectors[detector];
    for (int row = rows.first; row < rows.end; row++) {
        const float *plus = own->series + (long)(row - own->rows.first) * products->row_width +
                            2L * products->dominant;
        const float *cross = plus + 2L * products->harmonics->count;
        scores[row] = dominant_score(products->dominant_overlap[detector], plus[0], plus[1],
                                     cross[0], cross[1]);
    }
}

VECTORISED void products_rows_at(const Products *products, int detector, int count,
                                 const double places[LANES], float rows[][MAX_ROW_WIDTH]) {
    const DetectorProducts *own = &products->detectors[detector];
    float carrier_real[LANES];
    float carrier_imag[LANES];
#pragma omp simd
    for (int n = 0; n < LANES; n++) {
        sincos_turns(compression_carrier_turns(products->compression, places[n]), &carrier_imag[n],
                     &carrier_real[n]);
    }
    Taps taps[LANES];
    for (int n = 0; n < count; n++) {
        taps[n] = taps_at(own->rows, places[n]);
    }
    const long width = products->row_width;
    for (int n = 0; n < count; n++) {
        const float *series = own->series + (taps[n].first_row - own->rows.first) * width;
        for (int start = 0; start < width; start += LANES) {
            float sums[LANES] = {0};
            for (long j = 0; j < TIME_TAPS; j++) {
#pragma omp simd
                for (int lane = 0; lane < LANES; lane++) {
                    sums[lane] += taps[n].weights[j] * series[j * width + start + lane];
                }
            }
            float *row = rows[n] + start;
            for (int at = 0; at < LANES; at += 2) {
                row[at] = sums[at] * carrier_real[n] - sums[at + 1] * carrier_imag[n];
                row[at + 1] = sums[at] * carrier_imag[n] + sums[at + 1] * carrier_real[n];
            }
        }
    }
}
