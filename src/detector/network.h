/* The detectors of an analysis and their data, in the frequency domain as bilby holds them. */
#pragma once

#include <complex.h>

#include "base/error.h"
#include "binary/binary.h"
#include "detector/calibration.h"

enum { MAX_DETECTORS = 4 };

typedef struct {
    char name[4];
    double position_s[3];    /* Earth-fixed, in light-seconds */
    double tensor[3][3];     /* Earth-fixed */
    double complex *strain;  /* 1/Hz, with time counted from the segment's start */
    double *inverse_psd;     /* Hz; zero outside this detector's band */
    Calibration calibration; /* with as many knots as the network's other detectors */
} Detector;

typedef struct {
    int count;
    Detector detectors[MAX_DETECTORS];
    double start_time; /* GPS */
    double duration_s;
    int first_bin, end_bin; /* of the union of the bands; the arrays run from 0 to end_bin - 1 */
} Network;

typedef struct {
    double plus, cross;
    double delay_s; /* after the Earth's centre */
} Response;

/* The name and geometry of H1, L1, V1 or K1, in any letter case. It has no data yet. */
bool detector_named(const char *name, Detector *detector, ChorusError *error);

/* Frees the detectors' arrays. */
void network_clear(Network *network);

/* The values in one calibration curve for each detector. Zero when the calibration is exact. */
static inline int network_curve_values(const Network *network) {
    return network->count * calibration_value_count(&network->detectors[0].calibration);
}

Response detector_response(const Detector *detector, const Parameters *parameters);

/* Greenwich mean sidereal time, in radians. */
double sidereal_angle(double gps_time);
