/* Functions of u = 1/r that carry their derivative. It is taken with respect to ln u, which only
 * multiplies each term of a series by its power. */
#pragma once

#include "base/polynomial.h"

typedef struct {
    double value, slope;
} Dual;

static inline Dual dual_sum(Dual a, Dual b) {
    return (Dual){a.value + b.value, a.slope + b.slope};
}

static inline Dual dual_scaled(double factor, Dual a) {
    return (Dual){factor * a.value, factor * a.slope};
}

/* a + factor b */
static inline Dual dual_plus(Dual a, double factor, Dual b) {
    return dual_sum(a, dual_scaled(factor, b));
}

static inline Dual dual_product(Dual a, Dual b) {
    return (Dual){a.value * b.value, a.slope * b.value + a.value * b.slope};
}

static inline Dual dual_inverse(Dual a) {
    const double inverse = 1 / a.value;
    return (Dual){inverse, -a.slope * inverse * inverse};
}

/* constant + per_log ln u */
static inline Dual dual_logarithmic(double log_u, double constant, double per_log) {
    return (Dual){constant + per_log * log_u, per_log};
}

/* u^power a */
static inline Dual dual_shifted(double u, int power, Dual a) {
    return dual_scaled(whole_power(u, power), (Dual){a.value, a.slope + power * a.value});
}

static inline Dual dual_series(double u, int lowest, int count, const double *coefficients) {
    Dual sum = {coefficients[count - 1], (lowest + count - 1) * coefficients[count - 1]};
#pragma GCC unroll 8
    for (int i = count - 2; i >= 0; i--) {
        sum = dual_plus((Dual){coefficients[i], (lowest + i) * coefficients[i]}, u, sum);
    }
    return dual_scaled(whole_power(u, lowest), sum);
}

/* SERIES(u, n, a, b) is a u^n + b u^(n+1). */
#define SERIES(u, lowest, ...)                                                                     \
    dual_series(u, lowest, sizeof((const double[]){__VA_ARGS__}) / sizeof(double),                 \
                (const double[]){__VA_ARGS__})
