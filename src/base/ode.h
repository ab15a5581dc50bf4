/* Ordinary differential equations, by the adaptive Runge-Kutta pair of orders 5 and 4 of Dormand
 * and Prince (J. Comp. Appl. Math. 6, 19), with Shampine's dense output (Math. Comp. 46, 135). */
#pragma once

#include <stdbool.h>

enum { ODE_MAX_DIMENSION = 16 };

typedef struct {
    /* A slope that is not finite makes the step shrink, so it may mark where the equations end. */
    void (*slope)(double t, const double *y, double *dy_dt, void *context);
    /* Optional. Asked after each step, which the path keeps. */
    bool (*stop)(double t, const double *y, const double *dy_dt, void *context);
    void *context;
    double tolerance;  /* of a step's error in each y */
    double first_step; /* its size, in either direction */
} OdeProblem;

/* Between two nodes the solution is the cubic through their values and slopes, plus the earlier
 * one's bulge times x^2 (1 - x)^2, where x runs from 0 to 1. */
typedef struct {
    double y[ODE_MAX_DIMENSION], slope[ODE_MAX_DIMENSION], bulge[ODE_MAX_DIMENSION];
    double t;
} OdeNode;

/* A solution, which grows both ways from its origin. */
typedef struct {
    int dimension, max_steps; /* each way */
    int count;
    OdeNode *nodes; /* in order of t */
    OdeNode *origin;
} OdePath;

typedef enum {
    ODE_REACHED_END,
    ODE_STOPPED,   /* by the problem's condition */
    ODE_PATH_FULL, /* the limit on steps */
    ODE_STALLED,   /* no step, however small, met the tolerance */
} OdeOutcome;

OdePath ode_path_create(int dimension, int max_steps);
void ode_path_free(OdePath *path);

/* Replaces the path by its origin alone. */
void ode_start(OdePath *path, const OdeProblem *problem, double t, const double *y);

/* Solves from the origin towards `end`, which may be infinite: once for each side. Whatever the
 * outcome, the path keeps the steps that were accepted. */
OdeOutcome ode_extend(OdePath *path, const OdeProblem *problem, double end);

static inline const OdeNode *ode_last(const OdePath *path) {
    return &path->nodes[path->count - 1];
}

/* The functions below need at least one step. Past either end they extend the nearest one. */

typedef struct {
    double y[ODE_MAX_DIMENSION], slope[ODE_MAX_DIMENSION];
} OdePoint;
OdePoint ode_evaluate(const OdePath *path, double t);

/* The components from `first_component` on, each to an array, at `count` evenly spaced times. */
void ode_sample(const OdePath *path, int first_component, double first_time, double step, int count,
                float *const *y);
