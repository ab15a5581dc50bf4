#include "sampler/ellipsoid.h"

#include <math.h>
#include <string.h>

/* No direction is thinner, in variance, than this share of its coordinate's own. */
static const double THINNEST = 1e-7;
enum { CUT_BINS = 32 };

void ellipsoid_set(Ellipsoid *ellipsoid, int dimension, const double *mean,
                   const double covariance[][MAX_DIMENSION]) {
    *ellipsoid = (Ellipsoid){.dimension = dimension};
    memcpy(ellipsoid->mean, mean, dimension * sizeof *mean);
    double (*root)[MAX_DIMENSION] = ellipsoid->root;
    double (*inverse)[MAX_DIMENSION] = ellipsoid->inverse_root;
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

static double emptiest_place(int coordinate, double period, int count, const Position *positions,
                             const double *weights) {
    double bins[CUT_BINS] = {0};
    for (int n = 0; n < count; n++) {
        bins[(int)(positions[n].at[coordinate] / period * CUT_BINS) % CUT_BINS] += weights[n];
    }
    int emptiest = 0;
    double least = INFINITY;
    for (int edge = 0; edge < CUT_BINS; edge++) {
        double nearby = 0;
        for (int i = 0; i < CUT_BINS; i++) {
            const double distance = fmin(i + 0.5, CUT_BINS - i - 0.5);
            nearby += bins[(edge + i) % CUT_BINS] / (1 + distance * distance);
        }
        emptiest = nearby < least ? edge : emptiest;
        least = fmin(least, nearby);
    }
    return period * emptiest / CUT_BINS;
}

static inline double unrolled(double value, double cut, double period) {
    return value < cut ? value + period : value;
}

void ellipsoid_fit(Ellipsoid *ellipsoid, const Space *space, int count, const Position *positions,
                   const double *weights) {
    const int dimension = space->dimension;
    double cut[MAX_DIMENSION] = {0};
    double mean[MAX_DIMENSION] = {0};
    for (int i = 0; i < dimension; i++) {
        if (space->period[i] > 0) {
            cut[i] = emptiest_place(i, space->period[i], count, positions, weights);
        }
    }
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < dimension; i++) {
            mean[i] += weights[n] * unrolled(positions[n].at[i], cut[i], space->period[i]);
        }
    }
    double covariance[MAX_DIMENSION][MAX_DIMENSION] = {{0}};
    for (int n = 0; n < count; n++) {
        double offsets[MAX_DIMENSION];
        for (int i = 0; i < dimension; i++) {
            offsets[i] = unrolled(positions[n].at[i], cut[i], space->period[i]) - mean[i];
            for (int j = 0; j <= i; j++) {
                covariance[i][j] += weights[n] * offsets[i] * offsets[j];
            }
        }
    }
    ellipsoid_set(ellipsoid, dimension, mean, (const double (*)[MAX_DIMENSION])covariance);
    memcpy(ellipsoid->period, space->period, sizeof ellipsoid->period);
    memcpy(ellipsoid->cut, cut, sizeof cut);
}

void ellipsoid_to_ball(const Ellipsoid *ellipsoid, const double *position, double *ball) {
    double offsets[MAX_DIMENSION];
    for (int i = 0; i < ellipsoid->dimension; i++) {
        offsets[i] =
            unrolled(position[i], ellipsoid->cut[i], ellipsoid->period[i]) - ellipsoid->mean[i];
        double sum = 0;
        for (int j = 0; j <= i; j++) {
            sum += ellipsoid->inverse_root[i][j] * offsets[j];
        }
        ball[i] = sum;
    }
}

bool ellipsoid_from_ball(const Ellipsoid *ellipsoid, const double *ball, double *position) {
    bool inside = true;
    for (int i = 0; i < ellipsoid->dimension; i++) {
        double sum = ellipsoid->mean[i];
        for (int j = 0; j <= i; j++) {
            sum += ellipsoid->root[i][j] * ball[j];
        }
        const double period = ellipsoid->period[i];
        inside &= period == 0 || (sum >= ellipsoid->cut[i] && sum < ellipsoid->cut[i] + period);
        position[i] = sum >= period ? sum - period : sum;
    }
    return inside;
}
