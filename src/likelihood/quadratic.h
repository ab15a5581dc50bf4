/* The Gaussian whose logarithm is gradient . x - x . precision . x / 2. */
#pragma once

#include <stdbool.h>

#include "detector/calibration.h"

typedef struct {
    int size;
    double gradient[MAX_CURVE_VALUES];
    double precision[MAX_CURVE_VALUES][MAX_CURVE_VALUES]; /* only its lower triangle counts */
} Quadratic;

/* Replaces the precision by its Cholesky factor L, and the gradient by its product with 1/L. False
 * if the Gaussian has no peak. The functions below take a factored one. */
bool quadratic_factor(Quadratic *quadratic);

/* Maps standard normal numbers to a draw, and zeros to the peak. The variables before `first` are
 * integrated out, and their places in both arrays are left alone. */
void quadratic_point(const Quadratic *quadratic, int first, const double *normals, double *point);

/* ln of the volume that this map gives to a unit of volume. */
double quadratic_log_volume(const Quadratic *quadratic, int first);

/* Half the squared length of a vector, from `first` on. */
double half_square(const double *vector, int first, int end);
