/* What calibration adds to the plain ln L at one point. */
#pragma once

#include "likelihood/plain.h"

/* A workspace for one thread. It borrows the network, which has an uncertain calibration. */
typedef struct PlainCalibration PlainCalibration;
PlainCalibration *plain_calibration_create(const Network *network);
void plain_calibration_free(PlainCalibration *workspace);

/* Both follow a call of plain_overlaps() that succeeded at the same parameters. */

/* Under given curves, detector after detector. */
double plain_calibration_gain(PlainCalibration *workspace, const PlainLikelihood *likelihood,
                              const Parameters *parameters, const float *curves);

/* With the likelihood averaged over the prior on curves. A point always gets the same answer. */
double plain_calibration_marginal_gain(PlainCalibration *workspace,
                                       const PlainLikelihood *likelihood,
                                       const Parameters *parameters);
