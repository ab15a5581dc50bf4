/* A detector's uncertain calibration, as bilby's CubicSpline models it (Farr, Farr and Littenberg,
 * LIGO-T1400682). The signal is multiplied by (1 + a) (2 + i p) / (2 - i p), where a and p are
 * splines in ln f whose values at the knots have independent Gaussian priors. */
#pragma once

enum { LEAST_KNOTS = 4, MAX_KNOTS = 32 };
enum { CURVE_AMPLITUDE, CURVE_PHASE, CURVE_PARTS };
static const char *const CURVE_PART_NAMES[CURVE_PARTS] = {"amplitude", "phase"};

/* No detector is wrong by its whole amplitude, or by a radian. Such numbers are in other units. */
static const double IMPLAUSIBLE_ERROR = 1;

/* A curve is a list of values: the amplitude's at each knot, and then the phase's. */
enum { MAX_CURVE_VALUES = CURVE_PARTS * MAX_KNOTS };

typedef struct {
    int knot_count; /* zero when the calibration is taken as exact */
    double minimum_hz, maximum_hz;
    double mean[MAX_CURVE_VALUES], sigma[MAX_CURVE_VALUES];
} Calibration;

static inline int calibration_value_count(const Calibration *calibration) {
    return CURVE_PARTS * calibration->knot_count;
}

/* The knots are evenly spaced in ln f. */
double calibration_knot_hz(const Calibration *calibration, int knot);

/* The curve that lies so many standard deviations from the mean in each value. */
void calibration_curve(const Calibration *calibration, const double *deviations, float *curve);

double calibration_log_prior(const Calibration *calibration, const float *curve);
