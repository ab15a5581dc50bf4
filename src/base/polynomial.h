/* Polynomials, with their coefficients in order of increasing power. */
#pragma once

static inline double polynomial(double x, int count, const double *coefficients) {
    /* Horner's rule on pairs of terms, which halves the chain of operations that wait in turn. */
    int power = (count - 1) / 2 * 2;
    double sum =
        count % 2 ? coefficients[power] : coefficients[power] + x * coefficients[power + 1];
#pragma GCC unroll 8
    for (power -= 2; power >= 0; power -= 2) {
        sum = sum * (x * x) + (coefficients[power] + x * coefficients[power + 1]);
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
