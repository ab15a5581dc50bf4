#include "sampler/ellipsoid.h"

#include <math.h>
#include <string.h>

/* No direction is thinner, in variance, than this share of its coordinate's own. */
static const double THINNEST = 1e-7;

void ellipsoid_set(Ellipsoid *ellipsoid, int dimension, const double *mean,
                   const double covariance[][MAX_DIMENSION]) {
    *ellipsoid = (Ellipsoid){.dimension = dimension};
    memcpy(ellipsoid->mean, mean, dimension * sizeof *mean);
    double(*root)[MAX_DIMENSION] = ellipsoid->root;
    double(*inverse)[MAX_DIMENSION] = ellipsoid->inverse_root;
    for (int i = 0; i < dimension; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = covariance[i][j];
            for (int k = 0; k < j; k++) {
                rest -= root[i][k] * root[j][k];
            }
            root[i][j] = j < i ? rest / root[j][j]
                               : sqrt(fmax(rest, THINNEST * fabs(covariance[i][i]) + 1e-30));
        }
        ellipsoid->log_volume += log(root[i][i]);
        for (int j = 0; j <= i; j++) {
            double rest = i == j;
            for (int k = j; k < i; k++) {
                rest -= root[i][k] * inverse[k][j];
            }
            inverse[i][j] = rest / root[i][i];
        }
    }
}

void ellipsoid_fit(Ellipsoid *ellipsoid, int dimension, int count, const Position *positions,
                   const double *weights) {
    double mean[MAX_DIMENSION] = {0};
    double covariance[MAX_DIMENSION][MAX_DIMENSION] = {{0}};
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < dimension; i++) {
            mean[i] += weights[n] * positions[n].at[i];
        }
    }
    for (int n = 0; n < count; n++) {
        const double *at = positions[n].at;
        for (int i = 0; i < dimension; i++) {
            for (int j = 0; j <= i; j++) {
                covariance[i][j] += weights[n] * (at[i] - mean[i]) * (at[j] - mean[j]);
            }
        }
    }
    ellipsoid_set(ellipsoid, dimension, mean, (const double(*)[MAX_DIMENSION])covariance);
}

void ellipsoid_to_ball(const Ellipsoid *ellipsoid, const double *position, double *ball) {
    for (int i = 0; i < ellipsoid->dimension; i++) {
        double sum = 0;
        for (int j = 0; j <= i; j++) {
            sum += ellipsoid->inverse_root[i][j] * (position[j] - ellipsoid->mean[j]);
        }
        ball[i] = sum;
    }
}

void ellipsoid_from_ball(const Ellipsoid *ellipsoid, const double *ball, double *position) {
    for (int i = 0; i < ellipsoid->dimension; i++) {
        double sum = ellipsoid->mean[i];
        for (int j = 0; j <= i; j++) {
            sum += ellipsoid->root[i][j] * ball[j];
        }
        position[i] = sum;
    }
}
