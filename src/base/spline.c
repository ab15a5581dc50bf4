#include "base/spline.h"

#include <glib.h>

#include "base/vector.h"

Spline spline_create(int columns, int capacity) {
    const size_t cells = (size_t)columns * capacity;
    return (Spline){.columns = columns,
                    .capacity = capacity,
                    .knots = g_new(double, capacity),
                    .values = g_new(double, cells),
                    .slopes = g_new(double, cells),
                    .scratch = g_new(double, capacity)};
}

void spline_free(Spline *spline) {
    g_free(spline->knots);
    g_free(spline->values);
    g_free(spline->slopes);
    g_free(spline->scratch);
}

/* One equation for the slopes s, at knot i:
 * below s[i-1] + diagonal s[i] + above s[i+1] = the weighted rises of pieces `piece` and the next.
 */
typedef struct {
    double below, diagonal, above;
    int piece;
    double weight[2];
} Row;

/* At the first knot, whose pieces have these widths. De Boor, A Practical Guide to Splines, IV. */
static inline Row end_row(double outer, double inner, SplineEnds ends, int count) {
    const double both = outer + inner;
    if (ends == SPLINE_NATURAL) {
        return (Row){.diagonal = 2, .above = 1, .weight = {3 / outer, 0}};
    }
    if (count == 3) { /* a parabola */
        return (Row){.diagonal = 1, .above = 1, .weight = {2 / outer, 0}};
    }
    return (Row){
        .diagonal = inner,
        .above = both,
        .weight = {(outer + 2 * both) * inner / (both * outer), outer * outer / (both * inner)}};
}

static inline Row row_at(const Spline *spline, int i, SplineEnds ends) {
    const double *x = spline->knots;
    if (i == 0) {
        return end_row(x[1] - x[0], x[2] - x[1], ends, spline->count);
    }
    if (i == spline->count - 1) {
        const Row mirror = end_row(x[i] - x[i - 1], x[i - 1] - x[i - 2], ends, spline->count);
        return (Row){mirror.above, mirror.diagonal, 0, i - 2, {mirror.weight[1], mirror.weight[0]}};
    }
    const double left = x[i] - x[i - 1];
    const double right = x[i + 1] - x[i];
    return (Row){right, 2 * (left + right), left, i - 1, {3 * right / left, 3 * left / right}};
}

static void fit_lines(Spline *spline) {
    for (int c = 0; c < spline->columns; c++) {
        const double *y = spline_column(spline, c);
        double *slopes = spline_slopes(spline, c);
        const int last = spline->count - 1;
        slopes[0] = slopes[last] = last ? (y[1] - y[0]) / (spline->knots[1] - spline->knots[0]) : 0;
    }
}

VECTORISED void spline_fit(Spline *spline, SplineEnds ends) {
    if (spline->count <= 2) {
        fit_lines(spline);
        return;
    }
    double *above = spline->scratch;
    for (int i = 0; i < spline->count; i++) {
        const Row row = row_at(spline, i, ends);
        const double inverse_pivot = 1 / (row.diagonal - (i ? row.below * above[i - 1] : 0));
        above[i] = row.above * inverse_pivot;
        for (int c = 0; c < spline->columns; c++) {
            const double *y = spline_column(spline, c) + row.piece;
            double *slopes = spline_slopes(spline, c);
            const double rises = row.weight[0] * (y[1] - y[0]) + row.weight[1] * (y[2] - y[1]);
            slopes[i] = (rises - (i ? row.below * slopes[i - 1] : 0)) * inverse_pivot;
        }
    }
    for (int i = spline->count - 2; i >= 0; i--) {
        for (int c = 0; c < spline->columns; c++) {
            double *slopes = spline_slopes(spline, c);
            slopes[i] -= above[i] * slopes[i + 1];
        }
    }
}

void spline_fit_between_jumps(Spline *spline, double jump_width) {
    for (int first = 0; first < spline->count;) {
        Spline stretch = *spline;
        stretch.knots += first;
        stretch.values += first;
        stretch.slopes += first;
        stretch.count = 1;
        while (first + stretch.count < spline->count &&
               stretch.knots[stretch.count] - stretch.knots[stretch.count - 1] > jump_width) {
            stretch.count++;
        }
        spline_fit(&stretch, SPLINE_NOT_A_KNOT);
        first += stretch.count;
    }
}

/* In powers of x - start. */
typedef struct {
    double start;
    double term[4];
} Cubic;

static inline Cubic cubic_of(const Spline *spline, int column, int derivative, int piece) {
    const double *y = spline_column(spline, column) + piece;
    const double *slope = spline_slopes(spline, column) + piece;
    const double inverse_width = 1 / (spline->knots[piece + 1] - spline->knots[piece]);
    const double chord = (y[1] - y[0]) * inverse_width;
    Cubic cubic = {spline->knots[piece],
                   {y[0], slope[0], (3 * chord - 2 * slope[0] - slope[1]) * inverse_width,
                    (slope[0] + slope[1] - 2 * chord) * inverse_width * inverse_width}};
    for (int i = 0; i < derivative; i++) {
        cubic = (Cubic){cubic.start, {cubic.term[1], 2 * cubic.term[2], 3 * cubic.term[3], 0}};
    }
    return cubic;
}

static inline double cubic_value(const Cubic *cubic, double x) {
    const double u = x - cubic->start;
    return cubic->term[0] + u * (cubic->term[1] + u * (cubic->term[2] + u * cubic->term[3]));
}

static int piece_holding(const Spline *spline, double x) {
    int low = 0;
    for (int high = spline->count - 1; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(x >= spline->knots[middle] ? &low : &high) = middle;
    }
    return low;
}

double spline_at(const Spline *spline, int column, int derivative, double x) {
    const Cubic cubic = cubic_of(spline, column, derivative, piece_holding(spline, x));
    return cubic_value(&cubic, x);
}

VECTORISED static void sample_columns(const Spline *spline, int first_column, int columns,
                                      int derivative, int count, const double *x, double *y,
                                      int stride) {
    const int last_piece = spline->count - 2;
    int piece = count ? piece_holding(spline, x[0]) : 0;
    for (int first = 0; first < count;) {
        while (piece < last_piece && x[first] >= spline->knots[piece + 1]) {
            piece++;
        }
        int end = piece == last_piece ? count : first + 1;
        while (end < count && x[end] < spline->knots[piece + 1]) {
            end++;
        }
        for (int c = 0; c < columns; c++) {
            const Cubic cubic = cubic_of(spline, first_column + c, derivative, piece);
            double *column = y + (long)c * stride;
#pragma omp simd
            for (int k = first; k < end; k++) {
                column[k] = cubic_value(&cubic, x[k]);
            }
        }
        first = end;
    }
}

void spline_sample(const Spline *spline, int column, int derivative, int count, const double *x,
                   double *y) {
    sample_columns(spline, column, 1, derivative, count, x, y, 0);
}

void spline_sample_all(const Spline *spline, int count, const double *x, double *y, int stride) {
    sample_columns(spline, 0, spline->columns, 0, count, x, y, stride);
}

void spline_integrate(const Spline *spline, int column, double *integrals) {
    const double *y = spline_column(spline, column);
    const double *slope = spline_slopes(spline, column);
    integrals[0] = 0;
    for (int i = 1; i < spline->count; i++) {
        const double width = spline->knots[i] - spline->knots[i - 1];
        integrals[i] = integrals[i - 1] +
                       width * ((y[i - 1] + y[i]) / 2 + width * (slope[i - 1] - slope[i]) / 12);
    }
}

bool spline_is_finite(const Spline *spline) {
    double sum = 0;
    for (int c = 0; c < spline->columns; c++) {
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < spline->count; i++) {
            sum += spline_column(spline, c)[i] + spline_slopes(spline, c)[i];
        }
    }
    return isfinite(sum);
}
