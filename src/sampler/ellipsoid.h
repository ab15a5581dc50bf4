/* A mean and a covariance, as the map between a cloud of points and a unit ball. */
#pragma once

#include <stdbool.h>

#include "sampler/target.h"

typedef struct {
    int dimension;
    double period[MAX_DIMENSION], cut[MAX_DIMENSION];
    double mean[MAX_DIMENSION];
    double root[MAX_DIMENSION][MAX_DIMENSION]; /* the covariance's Cholesky factor */
    double inverse_root[MAX_DIMENSION][MAX_DIMENSION];
    double log_volume; /* ln of the root's determinant */
} Ellipsoid;

/* Only the covariance's lower triangle is read. One that rounding has made singular is widened. */
void ellipsoid_set(Ellipsoid *ellipsoid, int dimension, const double *mean,
                   const double covariance[][MAX_DIMENSION]);

/* For normalised weights. Each periodic coordinate is cut open where there is least weight. */
void ellipsoid_fit(Ellipsoid *ellipsoid, const Space *space, int count, const Position *positions,
                   const double *weights);

void ellipsoid_to_ball(const Ellipsoid *ellipsoid, const double *position, double *ball);

/* False for a point beyond the cut, which ellipsoid_to_ball would not give back. */
bool ellipsoid_from_ball(const Ellipsoid *ellipsoid, const double *ball, double *position);
