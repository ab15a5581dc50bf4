/* Polynomials, with their coefficients in order of increasing power. */
#pragma once

static inline double polynomial(double x, int count, const double *coefficients) {
    double sum = coefficients[count - 1];
#pragma GCC unroll 16
    for (int power = count - 2; power >= 0; power--) {
        sum = sum * x + coefficients[power];
    }
    return sum;
}

/* POLYNOMIAL(x, a, b, c) is a + b x + c x^2. */
#define POLYNOMIAL(x, ...)                                                                         \
    polynomial(x, sizeof((const double[]){__VA_ARGS__}) / sizeof(double),                          \
               (const double[]){__VA_ARGS__})

/* For a power that the compiler knows. */
static inline double whole_power(double x, int power) {
    double product = 1;
#pragma GCC unroll 16
    for (int i = 0; i < power; i++) {
        product *= x;
    }
    return product;
}
