/* Calibration on the fast path. Each binary gets one curve for each detector, drawn close to its
 * posterior. The extrinsic integral with those curves, times their prior over the density of the
 * draw, is an unbiased estimate of the integral over both. */
#pragma once

#include "likelihood/extrinsic.h"

/* A workspace for one thread. It borrows the network, which has an uncertain calibration. */
typedef struct Recalibration Recalibration;
Recalibration *recalibration_create(const Network *network);
void recalibration_free(Recalibration *recalibration);

/* Starts on a binary, and returns its signal under the mean curves. It borrows both arguments. */
Signal recalibration_start(Recalibration *recalibration, const Compression *compression,
                           const Harmonics *harmonics);

typedef struct {
    Signal signal;        /* under the drawn curves; it takes the place of the first */
    double log_weight;    /* their prior over the density of the draw */
    double expected_gain; /* roughly, what the freedom of the curves adds to ln L */
} Recalibrated;

/* Fills `curves`, detector after detector. `guide` has just found an integral above zero under the
 * mean curves; with NULL the draw is from the prior. */
Recalibrated recalibration_draw(Recalibration *recalibration, Extrinsic *guide, Random *random,
                                float *curves);
