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
    /* A step's error in each y stays under absolute_tolerance + relative_tolerance |y|. */
    double absolute_tolerance, relative_tolerance;
    double first_step; /* its size; the direction is that of the end */
    double max_step;   /* 0 for no limit */
} OdeProblem;

/* A solution: `count` nodes, in the order that they were reached, and a quartic between each two.
 */
typedef struct {
    int dimension, capacity, count;
    double *t;
    double *coefficients;
} OdePath;

typedef enum {
    ODE_REACHED_END,
    ODE_STOPPED,   /* by the problem's condition */
    ODE_PATH_FULL, /* the limit on steps */
    ODE_STALLED,   /* no step, however small, met the tolerance */
} OdeOutcome;

OdePath ode_path_create(int dimension, int max_steps);
void ode_path_free(OdePath *path);

/* Replaces the path. `end` may lie before `start`, and may be infinite. Whatever the outcome, the
 * path holds the steps that were accepted. */
OdeOutcome ode_solve(const OdeProblem *problem, double start, const double *y_start, double end,
                     OdePath *path);

/* y at a node. */
const double *ode_node(const OdePath *path, int node);

/* The functions below need at least one step. Past either end they extend the nearest one. */

/* y and its slope at one t. `dy_dt` may be NULL. */
void ode_evaluate(const OdePath *path, double t, double *y, double *dy_dt);

/* One component at increasing t, whichever way the path runs. */
void ode_sample(const OdePath *path, int component, int count, const double *t, double *y);
