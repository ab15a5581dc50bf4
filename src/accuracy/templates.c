#include "accuracy/templates.h"

#include <glib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

/* A tilt of pi, as a double, leaves a little spin in the plane. */
static const double NEGLIGIBLE = 1e-12;

void fourier_terms(double angle, int count, float terms[3][GRAM_ROWS]) {
    const double complex step = cexp(I * angle);
    double complex turn = 1;
    terms[0][0] = 1;
    terms[1][0] = terms[2][0] = 0;
    for (int k = 1; 2 * k < count; k++) {
        turn *= step;
        terms[0][2 * k - 1] = creal(turn);
        terms[0][2 * k] = cimag(turn);
        terms[1][2 * k - 1] = -k * cimag(turn);
        terms[1][2 * k] = k * creal(turn);
        terms[2][2 * k - 1] = -k * k * creal(turn);
        terms[2][2 * k] = -k * k * cimag(turn);
    }
}

/* A square matrix of `count` rows, padded with zeros. */
typedef struct {
    float element[GRAM_ROWS][GRAM_ROWS];
} Transform;

static double sample_angle(int index, int count) {
    return 2 * M_PI * index / count;
}

/* From a series' coefficients to its values at `count` even angles. */
static Transform synthesis(int count) {
    Transform transform = {{{0}}};
    for (int i = 0; i < count; i++) {
        float terms[3][GRAM_ROWS];
        fourier_terms(sample_angle(i, count), count, terms);
        memcpy(transform.element[i], terms[0], count * sizeof(float));
    }
    return transform;
}

/* Its inverse. */
static Transform analysis(int count) {
    const Transform values = synthesis(count);
    Transform transform = {{{0}}};
    for (int k = 0; k < count; k++) {
        for (int i = 0; i < count; i++) {
            transform.element[k][i] = values.element[i][k] * (k ? 2.0 : 1.0) / count;
        }
    }
    return transform;
}

static void apply(const Transform *transform, int rows, int inner, int columns, const float *from,
                  float *to) {
    const MatrixView left = {transform->element[0], GRAM_ROWS, 1};
    matrix_multiply(padded_to_row_group(rows), inner, columns, left, from, to);
}

Binary binary_turned(const Binary *binary, double angle) {
    Binary turned = *binary;
    double *spins[] = {turned.spin_1, turned.spin_2};
    for (int body = 0; body < 2; body++) {
        const double complex in_plane = (spins[body][0] + I * spins[body][1]) * cexp(I * angle);
        spins[body][0] = creal(in_plane);
        spins[body][1] = cimag(in_plane);
    }
    return turned;
}

/* The templates of one azimuth, at every sampled phase. */
static bool sample_phases(SparseBand *band, Model *model, const Binary *binary, View view,
                          float *samples) {
    const bool separates = model->kind->separates_phase;
    if (separates && !band_observe(band, model, view)) {
        return false;
    }
    for (int j = 0; j < FOURIER_TERMS; j++) {
        const double phase = sample_angle(j, FOURIER_TERMS);
        if (!separates) {
            const Binary turned = binary_turned(binary, -phase);
            if (!model->kind->solve(model->workspace, &turned) ||
                !band_observe(band, model, (View){view.iota, view.phi_ref + phase})) {
                return false;
            }
        }
        band_whiten(band, separates ? phase : 0, samples + j * POLARISATIONS * band->length);
    }
    return true;
}

/* A product of two templates has twice the degree, so it is sampled twice as finely. */
static void find_gram_series(Templates *templates, const SparseBand *band) {
    const int pair = POLARISATIONS * band->length;
    const int azimuths = 2 * templates->azimuth_terms - 1;
    const Transform to_azimuths = synthesis(azimuths);
    const Transform to_phases = synthesis(GRAM_TERMS);
    const Transform from_azimuths = analysis(azimuths);
    const Transform from_phases = analysis(GRAM_TERMS);
    float *at_azimuths = templates->scratch;
    float *at_phases = at_azimuths + padded_to_row_group(azimuths) * FOURIER_ROWS * pair;
    apply(&to_azimuths, azimuths, templates->azimuth_terms, FOURIER_ROWS * pair, templates->series,
          at_azimuths);
    float samples[GRAM_ROWS][GRAM_COLUMNS] = {{0}};
    for (int i = 0; i < azimuths; i++) {
        apply(&to_phases, GRAM_TERMS, FOURIER_TERMS, pair, at_azimuths + i * FOURIER_ROWS * pair,
              at_phases);
        for (int j = 0; j < GRAM_TERMS; j++) {
            const float *plus = at_phases + j * pair;
            const float *cross = plus + band->length;
            const double gram[GRAM_ENTRIES] = {band_dot(band, plus, plus),
                                               band_dot(band, plus, cross),
                                               band_dot(band, cross, cross)};
            for (int c = 0; c < GRAM_ENTRIES * GRAM_TERMS; c++) {
                samples[i][c] += from_phases.element[c % GRAM_TERMS][j] * gram[c / GRAM_TERMS];
            }
        }
    }
    apply(&from_azimuths, azimuths, azimuths, GRAM_COLUMNS, samples[0], templates->gram[0]);
}

bool templates_fill(Templates *templates, SparseBand *band, Model *model, const Binary *binary,
                    double iota) {
    templates->aligned = binary_is_aligned(binary);
    const bool symmetric = templates->aligned || fabs(sin(iota)) < NEGLIGIBLE;
    const int azimuths = templates->azimuth_terms = symmetric ? 1 : FOURIER_TERMS;
    const int pair = POLARISATIONS * band->length;
    const int block = FOURIER_ROWS * pair;
    floats_reserve(&templates->series, &templates->series_capacity,
                   (size_t)padded_to_row_group(azimuths) * block);
    floats_reserve(&templates->scratch, &templates->scratch_capacity,
                   (size_t)(padded_to_row_group(2 * azimuths - 1) + 2) * block);
    const Transform from_phases = analysis(FOURIER_TERMS);
    for (int i = 0; i < azimuths; i++) {
        const View view = {iota, sample_angle(i, azimuths)};
        if (!sample_phases(band, model, binary, view, templates->series)) {
            return false;
        }
        apply(&from_phases, FOURIER_TERMS, FOURIER_TERMS, pair, templates->series,
              templates->scratch + i * block);
    }
    const Transform from_azimuths = analysis(azimuths);
    apply(&from_azimuths, azimuths, azimuths, block, templates->scratch, templates->series);
    find_gram_series(templates, band);
    return true;
}

VECTORISED void templates_at(const Templates *templates, const SparseBand *band, double azimuth,
                             double phase, float *polarisations) {
    const int pair = POLARISATIONS * band->length;
    float in_azimuth[3][GRAM_ROWS];
    float in_phase[3][GRAM_ROWS];
    fourier_terms(azimuth, FOURIER_TERMS, in_azimuth);
    fourier_terms(phase, FOURIER_TERMS, in_phase);
    memset(polarisations, 0, pair * sizeof(float));
    for (int i = 0; i < templates->azimuth_terms; i++) {
        for (int j = 0; j < FOURIER_TERMS; j++) {
            const float factor = in_azimuth[0][i] * in_phase[0][j];
            const float *term = templates->series + (i * FOURIER_ROWS + j) * pair;
#pragma omp simd
            for (int k = 0; k < pair; k++) {
                polarisations[k] += factor * term[k];
            }
        }
    }
}

void templates_clear(Templates *templates) {
    g_aligned_free(templates->series);
    g_aligned_free(templates->scratch);
}
