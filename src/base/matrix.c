#include "base/matrix.h"

#include <glib.h>
#include <stdbool.h>

#include "base/vector.h"

/* Under the sanitizers the sums would leave their registers, and a run take fifty times as long. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

/* The sums of one tile stay in registers: eight of them, which hides the latency of an FMA. */
UNCHECKED static inline void multiply_tile(int width, int inner, int columns, MatrixView left,
                                           const float *right, float *product) {
    float sums[MATRIX_ROW_GROUP][2 * LANES] = {{0}};
    for (long k = 0; k < inner; k++) {
#pragma GCC unroll 4
        for (long i = 0; i < MATRIX_ROW_GROUP; i++) {
            const float factor = left.values[i * left.row_step + k * left.column_step];
#pragma omp simd
            for (int j = 0; j < width; j++) {
                sums[i][j] += factor * right[k * columns + j];
            }
        }
    }
    for (long i = 0; i < MATRIX_ROW_GROUP; i++) {
        for (int j = 0; j < width; j++) {
            product[i * columns + j] = sums[i][j];
        }
    }
}

UNCHECKED static inline bool has_wide_registers(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f");
#else
    return false;
#endif
}

UNCHECKED VECTORISED void matrix_multiply(int rows, int inner, int columns, MatrixView left,
                                          const float *right, float *product) {
    const int wide_columns = has_wide_registers() ? columns - columns % (2 * LANES) : 0;
    for (long i = 0; i < rows; i += MATRIX_ROW_GROUP) {
        const MatrixView group = {left.values + i * left.row_step, left.row_step, left.column_step};
        float *out = product + i * columns;
        for (int j = 0; j < wide_columns; j += 2 * LANES) {
            multiply_tile(2 * LANES, inner, columns, group, right + j, out + j);
        }
        for (int j = wide_columns; j < columns; j += LANES) {
            multiply_tile(LANES, inner, columns, group, right + j, out + j);
        }
    }
}

float *floats_create(size_t count) {
    return g_aligned_alloc0(count, sizeof(float), LANES * sizeof(float));
}

void floats_reserve(float **values, size_t *capacity, size_t count) {
    if (count > *capacity) {
        g_aligned_free(*values);
        *capacity = 2 * count;
        *values = floats_create(*capacity);
    }
}
