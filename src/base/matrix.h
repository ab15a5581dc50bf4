/* Products of the small single-precision matrices of the hot path. At these sizes BLAS spends
 * longer packing its operands and taking its lock than multiplying. */
#pragma once

#include <stddef.h>

/* Rows are multiplied in groups of this many. */
enum { MATRIX_ROW_GROUP = 4 };

static inline int padded_to_row_group(int count) {
    return (count + MATRIX_ROW_GROUP - 1) / MATRIX_ROW_GROUP * MATRIX_ROW_GROUP;
}

/* Element (i, j) is values[i * row_step + j * column_step], so a transpose is free. */
typedef struct {
    const float *values;
    int row_step, column_step;
} MatrixView;

/* product = left right, for `left` of rows x inner. `right` and `product` are dense, row by row.
 * `rows` is a multiple of MATRIX_ROW_GROUP and `columns` of LANES. */
void matrix_multiply(int rows, int inner, int columns, MatrixView left, const float *right,
                     float *product);

/* Zeroed, and aligned for the widest vector. Release with g_aligned_free. */
float *floats_create(size_t count);

/* Grows such an array to hold `count`, without keeping what it held. */
void floats_reserve(float **values, size_t *capacity, size_t count);
