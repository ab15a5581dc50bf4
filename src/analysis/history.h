/* A simulation against time, as in Figure 1 of arXiv:2506.19990. The total mass is 1. */
#pragma once

#include <complex.h>

#include "model/simulation/simulation.h"

/* Axes whose z is the orbit's normal at the start, or else the total angular momentum. Each follows
 * from the simulation's own axes by the least rotation. */
typedef enum { L_FRAME, J_FRAME, FRAMES } Frame;

typedef struct {
    double time;
    /* Angular momenta, in the J frame. NaN where the simulation has no record of them. */
    Vector3 spin[2];
    double complex strain[FRAMES]; /* r (h+ - i hx), for an observer on each frame's z axis */
} Moment;

/* Evenly spaced, from the simulation's start to its end. Free with g_free(). */
Moment *simulation_history(const Simulation *simulation, int *count);
