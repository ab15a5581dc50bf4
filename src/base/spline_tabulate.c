#include "base/spline.h"

static void store_knot(Spline *spline, int index, double x, const double *values) {
    spline->knots[index] = x;
    for (int c = 0; c < spline->columns; c++) {
        spline_column(spline, c)[index] = values[c];
    }
}

static void move_knot(Spline *spline, int from, int to) {
    spline->knots[to] = spline->knots[from];
    for (int c = 0; c < spline->columns; c++) {
        spline_column(spline, c)[to] = spline_column(spline, c)[from];
    }
}

/* The cubic through those knots. */
static inline void predict(const Spline *spline, const int indices[4], double x, double *guess) {
    double weights[4];
#pragma GCC unroll 4
    for (int j = 0; j < 4; j++) {
        double numerator = 1;
        double denominator = 1;
#pragma GCC unroll 4
        for (int k = 1; k < 4; k++) {
            const double other = spline->knots[indices[(j + k) % 4]];
            numerator *= x - other;
            denominator *= spline->knots[indices[j]] - other;
        }
        weights[j] = numerator / denominator;
    }
    for (int c = 0; c < spline->columns; c++) {
        const double *y = spline_column(spline, c);
        guess[c] = weights[0] * y[indices[0]] + weights[1] * y[indices[1]] +
                   (weights[2] * y[indices[2]] + weights[3] * y[indices[3]]);
    }
}

static void evaluate_first_knots(Spline *spline, SplineFunction *function, void *context) {
    const double no_guess[SPLINE_MAX_TABULATED_COLUMNS] = {0};
    double values[SPLINE_MAX_TABULATED_COLUMNS];
    for (int i = 0; i < spline->count; i++) {
        function(spline->knots[i], no_guess, values, context);
        store_knot(spline, i, spline->knots[i], values);
    }
}

/* The arrays hold the finished knots at their start and the waiting ones at their end. The piece in
 * hand spans the gap, so a new knot joins either side without moving any other. */
bool spline_tabulate(Spline *spline, SplineFunction *function, void *context, double narrowest) {
    evaluate_first_knots(spline, function, context);
    int right = spline->capacity;
    for (int i = spline->count - 1; i > 0; i--) {
        move_knot(spline, i, --right);
    }
    int left = 0;
    while (right < spline->capacity) {
        if (right - left > 1) {
            const int around[] = {left > 0 ? left - 1 : right + 2, left, right,
                                  right + 1 < spline->capacity ? right + 1 : left - 2};
            const double half = (spline->knots[right] - spline->knots[left]) / 2;
            const double x = spline->knots[left] + half;
            double guess[SPLINE_MAX_TABULATED_COLUMNS];
            double values[SPLINE_MAX_TABULATED_COLUMNS];
            predict(spline, around, x, guess);
            if (function(x, guess, values, context) > 1 && half > narrowest) {
                store_knot(spline, --right, x, values);
                continue;
            }
            store_knot(spline, ++left, x, values);
        }
        move_knot(spline, right++, ++left);
    }
    spline->count = left + 1;
    return spline->count < spline->capacity;
}
