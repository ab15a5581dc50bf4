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

/* What multiplies the values and the slopes at a piece's two ends. */
typedef struct {
    double first, rise, first_slope, last_slope;
} Weights;

static inline Weights weights_at(const double *knots, int derivative, double x) {
    const double width = knots[1] - knots[0];
    const double t = (x - knots[0]) * (1 / width);
    if (derivative) {
        return (Weights){0, 6 * t * (1 - t) / width, (1 - t) * (1 - 3 * t), t * (3 * t - 2)};
    }
    const double arch = width * t * (1 - t);
    return (Weights){1, t * t * (3 - 2 * t), arch * (1 - t), -arch * t};
}

static inline double weighted(Weights w, const double *y, const double *slope) {
    return w.first * y[0] +
           (w.rise * (y[1] - y[0]) + w.first_slope * slope[0] + w.last_slope * slope[1]);
}

static int piece_holding(const Spline *spline, double x) {
    int piece = 0;
    for (int pieces = spline->count - 1; pieces > 1; pieces -= pieces / 2) {
        piece += x >= spline->knots[piece + pieces / 2] ? pieces / 2 : 0;
    }
    return piece;
}

double spline_at(const Spline *spline, int column, int derivative, double x) {
    const int piece = piece_holding(spline, x);
    return weighted(weights_at(spline->knots + piece, derivative, x),
                    spline_column(spline, column) + piece, spline_slopes(spline, column) + piece);
}

/* Takes one piece's cubics at `width` points, and returns how many of those lie before its end. */
static inline int sample_piece(const Spline *spline, int piece, int derivative, int width,
                               const double *restrict x, double *restrict y, int stride) {
    const double *knots = spline->knots + piece;
    double weights[4][DOUBLE_LANES];
#pragma omp simd
    for (int k = 0; k < width; k++) {
        const Weights w = weights_at(knots, derivative, x[k]);
        weights[0][k] = w.first;
        weights[1][k] = w.rise;
        weights[2][k] = w.first_slope;
        weights[3][k] = w.last_slope;
    }
    for (int c = 0; c < spline->columns; c++) {
#pragma omp simd
        for (int k = 0; k < width; k++) {
            const Weights w = {weights[0][k], weights[1][k], weights[2][k], weights[3][k]};
            y[(long)c * stride + k] =
                weighted(w, spline_column(spline, c) + piece, spline_slopes(spline, c) + piece);
        }
    }
    if (piece == spline->count - 2 || x[width - 1] < knots[1]) {
        return width;
    }
    int before = 1;
#pragma GCC unroll 8
    for (int k = 1; k < width - 1; k++) {
        before += x[k] < knots[1];
    }
    return before;
}

/* A piece holds few points, so loops of its own length would be all start and finish. Each takes a
 * whole vector, and the next piece writes over the points that were its own. */
static inline void sample_pieces(Spline spline, int derivative, int count, const double *x,
                                 double *y, int stride) {
    int piece = count ? piece_holding(&spline, x[0]) : 0;
    for (int k = 0; k < count;) {
        while (piece < spline.count - 2 && x[k] >= spline.knots[piece + 1]) {
            piece++;
        }
        if (k + DOUBLE_LANES <= count) {
            const int taken =
                sample_piece(&spline, piece, derivative, DOUBLE_LANES, x + k, y + k, stride);
            piece += taken < DOUBLE_LANES;
            k += taken;
        } else {
            sample_piece(&spline, piece, derivative, 1, x + k, y + k, stride);
            k++;
        }
    }
}

VECTORISED void spline_sample(const Spline *spline, int column, int derivative, int count,
                              const double *x, double *y) {
    if (derivative) {
        sample_pieces(spline_columns(spline, column, 1), 1, count, x, y, 0);
    } else {
        sample_pieces(spline_columns(spline, column, 1), 0, count, x, y, 0);
    }
}

VECTORISED void spline_sample_all(const Spline *spline, int count, const double *x, double *y,
                                  int stride) {
    sample_pieces(*spline, 0, count, x, y, stride);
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
