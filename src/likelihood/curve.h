/* Calibration curves on a set of frequencies, and what they do to one detector's likelihood. Every
 * array over those frequencies is padded with zeros to whole vectors. */
#pragma once

#include <stddef.h>

#include "detector/calibration.h"
#include "model/harmonics.h"

/* After the spline of each knot come two rows that a curve does not use: a constant, and the phase
 * of a delay by a few milliseconds. */
enum { CONSTANT_ROW, DELAY_ROW, EXTRA_ROWS };
enum { MAX_BASIS_ROWS = MAX_KNOTS + EXTRA_ROWS };

typedef struct {
    int knot_count;
    int stride;
    float *rows;
} CurveBasis;

CurveBasis curve_basis_create(const Calibration *calibration, Frequencies frequencies,
                              double duration_s);
void curve_basis_free(CurveBasis *basis);

/* The two splines. */
void curve_parts(const CurveBasis *basis, const float *curve, float *amplitude, float *phase);

/* (2 + i phase) / (2 - i phase). */
static inline void curve_rotation(float phase, float *cosine, float *sine) {
    const float scale = 1 / (4 + phase * phase);
    *cosine = (4 - phase * phase) * scale;
    *sine = 4 * phase * scale;
}

/* For each row, its sum against the weights. */
void curve_project(const CurveBasis *basis, const float *weights, double sums[MAX_BASIS_ROWS]);

/* The same for the product of each pair of rows. */
void curve_project_pairs(const CurveBasis *basis, const float *weights,
                         double sums[MAX_BASIS_ROWS][MAX_BASIS_ROWS]);

/* With the signal multiplied by c(f), ln L is the sum of Re (real + i imag) c - power |c|^2 / 2. */
typedef struct {
    float *real, *imag, *power;
} Terms;

Terms terms_create(int frequency_count);
void terms_free(Terms *terms);

/* How much a curve adds to ln L. */
double curve_gain(const CurveBasis *basis, const Terms *terms, const float *curve);
