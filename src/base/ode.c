#include "base/ode.h"

#include <float.h>
#include <glib.h>
#include <string.h>

#include "base/vector.h"

enum { STAGES = 7, TERMS = 5 };

static const double STAGE_TIME[STAGES] = {0, 1. / 5, 3. / 10, 4. / 5, 8. / 9, 1, 1};
/* The last row is the step itself, so its slope is the first of the next step. */
static const double STAGE_WEIGHT[STAGES][STAGES - 1] = {
    {0},
    {1. / 5},
    {3. / 40, 9. / 40},
    {44. / 45, -56. / 15, 32. / 9},
    {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
    {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
    {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
};
static const double ERROR_WEIGHT[STAGES] = {71. / 57600,      0,         -71. / 16695, 71. / 1920,
                                            -17253. / 339200, 22. / 525, -1. / 40};
/* Of x^2 (1 - x)^2, which lifts the cubic through both ends' values and slopes to fourth order. */
static const double BULGE_WEIGHT[STAGES] = {
    -12715105075. / 11282082432,  0,
    87487479700. / 32700410799,   -10690763975. / 1880347072,
    701980252875. / 199316789632, -1453857185. / 822651844,
    69997945. / 29380423};

static const double STEP_SAFETY = 0.9, MAX_STEP_GROWTH = 5, MAX_STEP_CUT = 0.2;

typedef struct {
    double slope[STAGES][ODE_MAX_DIMENSION];
    double y_end[ODE_MAX_DIMENSION];
} Step;

OdePath ode_path_create(int dimension, int max_steps) {
    g_assert(dimension <= ODE_MAX_DIMENSION);
    const size_t nodes = (size_t)max_steps + 1;
    return (OdePath){.dimension = dimension,
                     .capacity = (int)nodes,
                     .t = g_new(double, nodes),
                     .coefficients = g_new(double, nodes * TERMS * dimension)};
}

void ode_path_free(OdePath *path) {
    g_free(path->t);
    g_free(path->coefficients);
}

/* Every component's coefficient of x^power, where x runs from 0 to 1 over the step. */
static double *terms(const OdePath *path, int node, int power) {
    return path->coefficients + ((size_t)node * TERMS + power) * path->dimension;
}

const double *ode_node(const OdePath *path, int node) {
    return terms(path, node, 0);
}

static void append_node(OdePath *path, double t, const double *y) {
    path->t[path->count] = t;
    memmove(terms(path, path->count, 0), y, path->dimension * sizeof *y);
    path->count++;
}

static inline double weighted_slope(const Step *step, const double *weights, int stages, int i) {
    double sum = 0;
#pragma GCC unroll 7
    for (int s = 0; s < stages; s++) {
        sum += weights[s] * step->slope[s][i];
    }
    return sum;
}

/* Returns the largest error, in tolerances. */
static double try_step(const OdeProblem *problem, int dimension, double t, const double *y,
                       double size, Step *step) {
#pragma GCC unroll 6
    for (int s = 1; s < STAGES; s++) {
        for (int i = 0; i < dimension; i++) {
            step->y_end[i] = y[i] + size * weighted_slope(step, STAGE_WEIGHT[s], s, i);
        }
        problem->slope(t + STAGE_TIME[s] * size, step->y_end, step->slope[s], problem->context);
    }
    double worst = 0;
    for (int i = 0; i < dimension; i++) {
        const double scale = MAX(fabs(y[i]), fabs(step->y_end[i]));
        const double error = fabs(size * weighted_slope(step, ERROR_WEIGHT, STAGES, i)) /
                             (problem->absolute_tolerance + problem->relative_tolerance * scale);
        if (!isfinite(error)) {
            return INFINITY;
        }
        worst = MAX(worst, error);
    }
    return worst;
}

static void keep_step(OdePath *path, const Step *step, double size, double t_end) {
    const int node = path->count - 1;
    for (int i = 0; i < path->dimension; i++) {
        const double rise = step->y_end[i] - terms(path, node, 0)[i];
        const double first = size * step->slope[0][i];
        const double last = size * step->slope[STAGES - 1][i];
        const double bulge = size * weighted_slope(step, BULGE_WEIGHT, STAGES, i);
        terms(path, node, 1)[i] = first;
        terms(path, node, 2)[i] = 3 * rise - 2 * first - last + bulge;
        terms(path, node, 3)[i] = first + last - 2 * rise - 2 * bulge;
        terms(path, node, 4)[i] = bulge;
    }
    append_node(path, t_end, step->y_end);
}

static double step_factor(double error) {
    const double factor = STEP_SAFETY * powf((float)error, -0.2F);
    return CLAMP(factor, MAX_STEP_CUT, MAX_STEP_GROWTH);
}

VECTORISED OdeOutcome ode_solve(const OdeProblem *problem, double start, const double *y_start,
                                double end, OdePath *path) {
    Step step;
    path->count = 0;
    append_node(path, start, y_start);
    problem->slope(start, ode_node(path, 0), step.slope[0], problem->context);

    const double max_step = problem->max_step > 0 ? problem->max_step : INFINITY;
    double length = fabs(problem->first_step);
    for (double t = start; t != end;) {
        if (path->count == path->capacity) {
            return ODE_PATH_FULL;
        }
        length = MIN(max_step, length);
        if (!(length > 16 * DBL_EPSILON * (fabs(t) + fabs(problem->first_step)))) {
            return ODE_STALLED;
        }
        const double next = length < fabs(end - t) ? t + copysign(length, end - t) : end;
        const double size = next - t;
        const double error =
            try_step(problem, path->dimension, t, ode_node(path, path->count - 1), size, &step);
        length = MIN(length, fabs(size)) * step_factor(error);
        if (error <= 1) {
            keep_step(path, &step, size, next);
            memcpy(step.slope[0], step.slope[STAGES - 1], sizeof step.slope[0]);
            t = next;
            if (problem->stop && problem->stop(t, step.y_end, step.slope[0], problem->context)) {
                return ODE_STOPPED;
            }
        }
    }
    return ODE_REACHED_END;
}

typedef struct {
    double start, inverse_size;
    double term[TERMS];
} Quartic;

static inline Quartic quartic_of(const OdePath *path, int node, int component) {
    Quartic quartic = {.start = path->t[node],
                       .inverse_size = 1 / (path->t[node + 1] - path->t[node])};
    for (int power = 0; power < TERMS; power++) {
        quartic.term[power] = terms(path, node, power)[component];
    }
    return quartic;
}

static inline double quartic_value(const Quartic *quartic, double t) {
    const double x = (t - quartic->start) * quartic->inverse_size;
    const double *c = quartic->term;
    return c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * c[4])));
}

static inline double quartic_slope(const Quartic *quartic, double t) {
    const double x = (t - quartic->start) * quartic->inverse_size;
    const double *c = quartic->term;
    return (c[1] + x * (2 * c[2] + x * (3 * c[3] + x * 4 * c[4]))) * quartic->inverse_size;
}

static bool runs_forward(const OdePath *path) {
    return path->t[1] > path->t[0];
}

static int step_holding(const OdePath *path, double t) {
    int low = 0;
    for (int high = path->count - 1; high - low > 1;) {
        const int middle = (low + high) / 2;
        if ((t >= path->t[middle]) == runs_forward(path)) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

void ode_evaluate(const OdePath *path, double t, double *y, double *dy_dt) {
    const int node = step_holding(path, t);
    for (int i = 0; i < path->dimension; i++) {
        const Quartic quartic = quartic_of(path, node, i);
        y[i] = quartic_value(&quartic, t);
        if (dy_dt) {
            dy_dt[i] = quartic_slope(&quartic, t);
        }
    }
}

VECTORISED void ode_sample(const OdePath *path, int component, int count, const double *t,
                           double *y) {
    for (int first = 0; first < count;) {
        const int node = step_holding(path, t[first]);
        const int later = runs_forward(path) ? node + 1 : node;
        const double edge = later == 0 || later == path->count - 1 ? INFINITY : path->t[later];
        int end = first + 1;
        while (end < count && t[end] < edge) {
            end++;
        }
        const Quartic quartic = quartic_of(path, node, component);
#pragma omp simd
        for (int k = first; k < end; k++) {
            y[k] = quartic_value(&quartic, t[k]);
        }
        first = end;
    }
}
