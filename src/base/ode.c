#include "base/ode.h"

#include <float.h>
#include <glib.h>
#include <string.h>

#include "base/polynomial.h"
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

/* Every loop takes all ODE_MAX_DIMENSION components, which are whole vectors. The spare ones are 0.
 */
typedef struct {
    double slope[STAGES][ODE_MAX_DIMENSION];
    double y_end[ODE_MAX_DIMENSION];
} Step;

OdePath ode_path_create(int dimension, int max_steps) {
    g_assert(dimension <= ODE_MAX_DIMENSION);
    OdeNode *room = g_new(OdeNode, 2 * (size_t)max_steps + 1);
    return (OdePath){.dimension = dimension, .max_steps = max_steps, .origin = room + max_steps};
}

void ode_path_free(OdePath *path) {
    g_free(path->origin - path->max_steps);
}

void ode_start(OdePath *path, const OdeProblem *problem, double t, const double *y) {
    OdeNode *origin = path->origin;
    *origin = (OdeNode){.t = t};
    memcpy(origin->y, y, path->dimension * sizeof *y);
    problem->slope(t, origin->y, origin->slope, problem->context);
    path->nodes = origin;
    path->count = 1;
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
static double try_step(const OdeProblem *problem, const OdeNode *from, double size, Step *step) {
    memcpy(step->slope[0], from->slope, sizeof from->slope);
#pragma GCC unroll 6
    for (int s = 1; s < STAGES; s++) {
#pragma omp simd
        for (int i = 0; i < ODE_MAX_DIMENSION; i++) {
            step->y_end[i] = from->y[i] + size * weighted_slope(step, STAGE_WEIGHT[s], s, i);
        }
        problem->slope(from->t + STAGE_TIME[s] * size, step->y_end, step->slope[s],
                       problem->context);
    }
    double worst = 0;
#pragma omp simd reduction(max : worst)
    for (int i = 0; i < ODE_MAX_DIMENSION; i++) {
        const double error = fabs(weighted_slope(step, ERROR_WEIGHT, STAGES, i));
        const double or_infinite = error < INFINITY ? error : INFINITY;
        worst = MAX(worst, or_infinite);
    }
    return worst * fabs(size) / problem->tolerance;
}

/* Returns the new node. */
static OdeNode *keep_step(OdePath *path, OdeNode *from, const Step *step, double t) {
    const double size = t - from->t;
    OdeNode *to = size > 0 ? from + 1 : from - 1;
    to->t = t;
    memcpy(to->y, step->y_end, sizeof to->y);
    memcpy(to->slope, step->slope[STAGES - 1], sizeof to->slope);
    double *bulge = MIN(from, to)->bulge;
#pragma omp simd
    for (int i = 0; i < ODE_MAX_DIMENSION; i++) {
        bulge[i] = size * weighted_slope(step, BULGE_WEIGHT, STAGES, i);
    }
    path->nodes = MIN(path->nodes, to);
    path->count++;
    return to;
}

static double step_factor(double error) {
    const double factor = STEP_SAFETY * powf((float)error, -0.2F);
    return CLAMP(factor, MAX_STEP_CUT, MAX_STEP_GROWTH);
}

VECTORISED OdeOutcome ode_extend(OdePath *path, const OdeProblem *problem, double end) {
    Step step = {0};
    double length = problem->first_step;
    for (OdeNode *node = path->origin; node->t != end;) {
        const double t = node->t;
        if (labs(node - path->origin) == path->max_steps) {
            return ODE_PATH_FULL;
        }
        if (!(length > 16 * DBL_EPSILON * (fabs(t) + problem->first_step))) {
            return ODE_STALLED;
        }
        const double next = length < fabs(end - t) ? t + copysign(length, end - t) : end;
        const double error = try_step(problem, node, next - t, &step);
        length = MIN(length, fabs(next - t)) * step_factor(error);
        if (error <= 1) {
            node = keep_step(path, node, &step, next);
            if (problem->stop && problem->stop(next, node->y, node->slope, problem->context)) {
                return ODE_STOPPED;
            }
        }
    }
    return ODE_REACHED_END;
}

/* Of one component over the step from a node, in powers of x. */
typedef struct {
    double term[TERMS];
} Quartic;

static inline Quartic quartic_of(const OdeNode *node, int i) {
    const double size = node[1].t - node->t;
    const double rise = node[1].y[i] - node->y[i];
    const double first = size * node->slope[i];
    const double last = size * node[1].slope[i];
    const double bulge = node->bulge[i];
    return (Quartic){{node->y[i], first, 3 * rise - 2 * first - last + bulge,
                      first + last - 2 * rise - 2 * bulge, bulge}};
}

static const OdeNode *step_holding(const OdePath *path, double t) {
    const OdeNode *node = path->nodes;
    for (int steps = path->count - 1; steps > 1; steps -= steps / 2) {
        node += t >= node[steps / 2].t ? steps / 2 : 0;
    }
    return node;
}

VECTORISED OdePoint ode_evaluate(const OdePath *path, double t) {
    const OdeNode *node = step_holding(path, t);
    const double inverse_size = 1 / (node[1].t - node->t);
    const double x = (t - node->t) * inverse_size;
    OdePoint point;
#pragma omp simd
    for (int i = 0; i < ODE_MAX_DIMENSION; i++) {
        const Quartic q = quartic_of(node, i);
        point.y[i] =
            q.term[0] + x * (q.term[1] + x * (q.term[2] + x * (q.term[3] + x * q.term[4])));
        point.slope[i] =
            inverse_size *
            (q.term[1] + x * (2 * q.term[2] + x * (3 * q.term[3] + x * 4 * q.term[4])));
    }
    return point;
}

VECTORISED void ode_sample(const OdePath *path, int first_component, double first_time, double step,
                           int count, float *const *y) {
    const OdeNode *node = step_holding(path, first_time);
    for (int first = 0; first < count; node++) {
        const double reached = ceil((node[1].t - first_time) / step);
        const int end = node + 1 == ode_last(path) ? count : (int)MIN(reached, count);
        const double inverse_size = 1 / (node[1].t - node->t);
        const double first_x = (first_time - node->t) * inverse_size;
        for (int i = first_component; i < path->dimension; i++) {
            const Quartic quartic = quartic_of(node, i);
            float *values = y[i - first_component];
#pragma omp simd
            for (int k = first; k < end; k++) {
                values[k] =
                    (float)polynomial(first_x + k * (step * inverse_size), TERMS, quartic.term);
            }
        }
        first = end;
    }
}
