#include "detector/calibration.h"

#include <math.h>

double calibration_knot_hz(const Calibration *calibration, int knot) {
    return calibration->minimum_hz * pow(calibration->maximum_hz / calibration->minimum_hz,
                                         (double)knot / (calibration->knot_count - 1));
}

void calibration_curve(const Calibration *calibration, const double *deviations, float *curve) {
    for (int i = 0; i < calibration_value_count(calibration); i++) {
        curve[i] = (float)(calibration->mean[i] + calibration->sigma[i] * deviations[i]);
    }
}

double calibration_log_prior(const Calibration *calibration, const float *curve) {
    double sum = 0;
    for (int i = 0; i < calibration_value_count(calibration); i++) {
        const double deviation = (curve[i] - calibration->mean[i]) / calibration->sigma[i];
        sum -= deviation * deviation / 2 + log(sqrt(2 * M_PI) * calibration->sigma[i]);
    }
    return sum;
}
