#include "likelihood/curve.h"

#include <glib.h>

#include "base/matrix.h"
#include "base/spline.h"
#include "base/vector.h"

static const double UNIT_DELAY_S = 0.005;

/* Sums are in floats over this many frequencies, and in doubles beyond. */
enum { SUMMED_IN_FLOATS = 1024 };

static inline float *row_of(const CurveBasis *basis, int row) {
    return basis->rows + (long)row * basis->stride;
}

CurveBasis curve_basis_create(const Calibration *calibration, Frequencies frequencies,
                              double duration_s) {
    const int knot_count = calibration->knot_count;
    const int stride = padded_to_lanes(frequencies.count);
    const CurveBasis basis = {knot_count, stride,
                              floats_create((size_t)(knot_count + EXTRA_ROWS) * stride)};
    Spline spline = spline_create(knot_count, knot_count);
    spline.count = knot_count;
    for (int knot = 0; knot < knot_count; knot++) {
        spline.knots[knot] = log(calibration_knot_hz(calibration, knot));
        for (int column = 0; column < knot_count; column++) {
            spline_column(&spline, column)[knot] = column == knot;
        }
    }
    spline_fit(&spline, SPLINE_NOT_A_KNOT);
    for (int k = 0; k < frequencies.count; k++) {
        const double frequency_hz = frequencies.bins[k] / duration_s;
        for (int knot = 0; knot < knot_count; knot++) {
            row_of(&basis, knot)[k] = (float)spline_at(&spline, knot, 0, log(frequency_hz));
        }
        row_of(&basis, knot_count + CONSTANT_ROW)[k] = 1;
        row_of(&basis, knot_count + DELAY_ROW)[k] = (float)(2 * M_PI * frequency_hz * UNIT_DELAY_S);
    }
    spline_free(&spline);
    return basis;
}

void curve_basis_free(CurveBasis *basis) {
    g_aligned_free(basis->rows);
}

static inline void parts_within(const CurveBasis *basis, const float *curve, int first, int count,
                                float *amplitude, float *phase) {
    for (int k = 0; k < count; k++) {
        amplitude[k] = phase[k] = 0;
    }
    for (int knot = 0; knot < basis->knot_count; knot++) {
        const float *row = row_of(basis, knot) + first;
        const float knot_amplitude = curve[knot];
        const float knot_phase = curve[basis->knot_count + knot];
#pragma omp simd
        for (int k = 0; k < count; k++) {
            amplitude[k] += knot_amplitude * row[k];
            phase[k] += knot_phase * row[k];
        }
    }
}

VECTORISED void curve_parts(const CurveBasis *basis, const float *curve, float *amplitude,
                            float *phase) {
    parts_within(basis, curve, 0, basis->stride, amplitude, phase);
}

static inline double weighted_product(int count, const float *weights, const float *a,
                                      const float *b) {
    float sums[LANES] = {0};
    for (int first = 0; first < count; first += LANES) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            sums[lane] += weights[first + lane] * a[first + lane] * b[first + lane];
        }
    }
    return lanes_sum(sums);
}

VECTORISED void curve_project(const CurveBasis *basis, const float *weights,
                              double sums[MAX_BASIS_ROWS]) {
    const float *ones = row_of(basis, basis->knot_count + CONSTANT_ROW);
    for (int i = 0; i < basis->knot_count + EXTRA_ROWS; i++) {
        sums[i] = weighted_product(basis->stride, weights, row_of(basis, i), ones);
    }
}

VECTORISED void curve_project_pairs(const CurveBasis *basis, const float *weights,
                                    double sums[MAX_BASIS_ROWS][MAX_BASIS_ROWS]) {
    for (int i = 0; i < basis->knot_count + EXTRA_ROWS; i++) {
        for (int j = 0; j <= i; j++) {
            sums[i][j] = sums[j][i] =
                weighted_product(basis->stride, weights, row_of(basis, i), row_of(basis, j));
        }
    }
}

Terms terms_create(int frequency_count) {
    const int stride = padded_to_lanes(frequency_count);
    return (Terms){floats_create(stride), floats_create(stride), floats_create(stride)};
}

void terms_free(Terms *terms) {
    g_aligned_free(terms->real);
    g_aligned_free(terms->imag);
    g_aligned_free(terms->power);
}

VECTORISED double curve_gain(const CurveBasis *basis, const Terms *terms, const float *curve) {
    double gain = 0;
    for (int first = 0; first < basis->stride; first += SUMMED_IN_FLOATS) {
        const int count = MIN(SUMMED_IN_FLOATS, basis->stride - first);
        float amplitude[SUMMED_IN_FLOATS];
        float phase[SUMMED_IN_FLOATS];
        parts_within(basis, curve, first, count, amplitude, phase);
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int k = 0; k < count; k++) {
            float cosine;
            float sine;
            curve_rotation(phase[k], &cosine, &sine);
            sum += terms->real[first + k] * ((1 + amplitude[k]) * cosine - 1) -
                   terms->imag[first + k] * (1 + amplitude[k]) * sine -
                   terms->power[first + k] * amplitude[k] * (1 + amplitude[k] / 2);
        }
        gain += sum;
    }
    return gain;
}
