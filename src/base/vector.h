/* What a loop needs to run on the widest vectors of the processor that it finds itself on. */
#pragma once

#include <math.h>

/* Floats in the widest vector. Arrays that vector loops sweep are padded to a multiple of it. */
enum { LANES = 16, DOUBLE_LANES = LANES / 2 };

static inline int padded_to_lanes(int count) {
    return (count + LANES - 1) / LANES * LANES;
}

static inline float lanes_sum(const float values[LANES]) {
    return ((values[0] + values[8] + (values[4] + values[12])) +
            (values[2] + values[10] + (values[6] + values[14]))) +
           ((values[1] + values[9] + (values[5] + values[13])) +
            (values[3] + values[11] + (values[7] + values[15])));
}

/* fminf and fmaxf, without the care for NaN that keeps those from vectorising. */
static inline float smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

/* CMPLXF, which some versions of glibc hide from Clang. */
static inline float _Complex complex_of(float real, float imag) {
    return __builtin_complex(real, imag);
}

#if defined(__x86_64__) && !defined(__clang__)
/* Compiles a function, and all that it calls in its file, once for each generation of vectors. */
#define VECTORISED                                                                                 \
    __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))

/* glibc's libmvec has these, but declares them only under -ffast-math. */
#define IN_LIBMVEC __attribute__((simd("notinbranch")))
IN_LIBMVEC float sinf(float);
IN_LIBMVEC float cosf(float);
IN_LIBMVEC float expf(float);
IN_LIBMVEC float logf(float);
IN_LIBMVEC double sin(double);
IN_LIBMVEC double cos(double);
IN_LIBMVEC double exp(double);
IN_LIBMVEC double log(double);
#else
#define VECTORISED
#endif

/* The sine and cosine of an angle in turns, however many, to 4e-7. They come from the Taylor series
 * of half the angle, which costs less than two calls of libmvec. */
static inline void sincos_turns(double turns, float *sine, float *cosine) {
    const float x = (float)(M_PI * (turns - rint(turns)));
    const float x2 = x * x;
    const float odd = 1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880 - x2 * (1.F / 39916800)));
    const float even =
        -1.F / 720 + x2 * (1.F / 40320 + x2 * (-1.F / 3628800 + x2 * (1.F / 479001600)));
    const float half_sine = x + x * x2 * (-1.F / 6 + x2 * odd);
    const float half_cosine = 1 + x2 * (-1.F / 2 + x2 * (1.F / 24 + x2 * even));
    *sine = 2 * half_sine * half_cosine;
    *cosine = half_cosine * half_cosine - half_sine * half_sine;
}

/* exp() of a number that may be far below zero, where libmvec would leave its vector path. */
static inline float bounded_exp(float exponent) {
    return expf(larger(exponent, -60));
}
