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

/* Element [i][j] multiplies nu^i chi^j. */
enum { FIT_POWERS = 5 };
typedef double Fit[FIT_POWERS][FIT_POWERS];

static inline double fit_value(const Fit fit, double nu, double chi) {
    double sum = 0;
    for (int power = FIT_POWERS - 1; power >= 0; power--) {
        sum = sum * nu + polynomial(chi, FIT_POWERS, fit[power]);
    }
    return sum;
}

/* For a power that the compiler knows. */
static inline double whole_power(double x, int power) {
    double product = 1;
#pragma GCC unroll 16
    for (int i = 0; i < power; i++) {
        product *= x;
    }
    return product;
}
