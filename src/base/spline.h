/* Cubic splines of several columns on shared knots. Only spline_create() allocates. */
#pragma once

#include <stdbool.h>

typedef enum {
    SPLINE_NATURAL,    /* no curvature at the ends, as GSL's cspline */
    SPLINE_NOT_A_KNOT, /* one cubic over each end's two pieces, as SciPy's: the more accurate */
} SplineEnds;

/* To use one, set `count`, fill `knots` and each spline_column(), and call spline_fit(). */
typedef struct {
    int columns, capacity;
    int count;     /* at least 2 */
    double *knots; /* strictly increasing */
    double *values, *slopes;
    double *scratch;
} Spline;

Spline spline_create(int columns, int capacity);
void spline_free(Spline *spline);

static inline double *spline_column(const Spline *spline, int column) {
    return spline->values + (long)column * spline->capacity;
}

/* The slopes at the knots. A caller who knows them may fill them in place of spline_fit(). */
static inline double *spline_slopes(const Spline *spline, int column) {
    return spline->slopes + (long)column * spline->capacity;
}

/* Some of the columns, as a spline that borrows this one's arrays. */
static inline Spline spline_columns(const Spline *spline, int first, int count) {
    Spline view = *spline;
    view.columns = count;
    view.values = spline_column(spline, first);
    view.slopes = spline_slopes(spline, first);
    return view;
}

void spline_fit(Spline *spline, SplineEnds ends);

/* The same for a function with jumps, each inside a piece no wider than `jump_width`. The stretches
 * between such pieces are fitted apart, so that no jump rings through its neighbours. */
void spline_fit_between_jumps(Spline *spline, double jump_width);

/* Past either end, the functions below extend the nearest piece. */

/* `derivative` is 0 for the value, or 1. */
double spline_at(const Spline *spline, int column, int derivative, double x);

/* The same at increasing x. */
void spline_sample(const Spline *spline, int column, int derivative, int count, const double *x,
                   double *y);

/* Every column's values at increasing x. Those of a column start at y + column * stride. */
void spline_sample_all(const Spline *spline, int count, const double *x, double *y, int stride);

/* The integral from the first knot to each knot. */
void spline_integrate(const Spline *spline, int column, double *integrals);

/* Whether every value and slope is. */
bool spline_is_finite(const Spline *spline);

enum { SPLINE_MAX_TABULATED_COLUMNS = 8 };

/* Fills `values` with each column at x, and returns how far `guess` is from them, in tolerances. */
typedef double SplineFunction(double x, const double *guess, double *values, void *context);

/* Tabulates a function for spline_fit(), starting from the spline's knots, of which there are at
 * least 4. It halves each piece, and halves again wherever the knots around did not predict the new
 * one, down to `narrowest`. False if that fills the spline. */
bool spline_tabulate(Spline *spline, SplineFunction *function, void *context, double narrowest);
