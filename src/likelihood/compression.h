/* The data and noise curves, folded onto a few frequencies. */
#pragma once

#include <glib.h>

#include "base/lagrange.h"
#include "base/vector.h"
#include "detector/network.h"
#include "likelihood/curve.h"
#include "likelihood/nodes.h"
#include "model/harmonics.h"

/* Arrival times form rows. The scan for the signal looks at every SCAN_STRIDE-th. */
enum { SCAN_STRIDE = 4, TIME_TAPS = 8 };

typedef struct {
    int first, end;
} Span;

/* Since the segment's start. */
typedef struct {
    double earliest_s, latest_s;
} TimeRange;

/* Sums over nodes k that give the inner products of waveforms in STRAIN_UNIT:
 *   (a|b) = Re sum power[k] a[k] conj(b[k]),
 *   (d|h arriving at t) = Re exp(-2 pi i carrier (t - first_time)) sum arrival[t][k] h[k].
 * Taking out the carrier makes the second sum slow in t, and so easy to interpolate. */
typedef struct {
    float *power;
    /* Blocks of LANES times, each laid out as [node][real, imaginary][time]. */
    float *arrival;
    float *scan;
    CurveBasis basis; /* if the calibration is uncertain */
} DetectorWeights;

typedef struct {
    Frequencies nodes;
    double duration_s;
    double first_time_s, time_step_s, carrier_hz;
    int row_count; /* a multiple of SCAN_STRIDE * LANES */
    int detector_count;
    DetectorWeights detectors[MAX_DETECTORS];
} Compression;

/* The waveform is zero below `start_frequency_hz`. `times` are at the Earth's centre. */
Compression *compression_create(const Network *network, const Coverage *coverage,
                                double start_frequency_hz, TimeRange times);
void compression_free(Compression *compression);

/* How to interpolate at a fractional place among some rows. */
typedef struct {
    int first_row;
    float weights[TIME_TAPS];
} Taps;

static inline Taps taps_at(Span rows, double place) {
    static const float TAP_PLACES[TIME_TAPS] = {0, 1, 2, 3, 4, 5, 6, 7};
    Taps taps;
    taps.first_row = CLAMP((int)place + 1 - TIME_TAPS / 2, rows.first, rows.end - TIME_TAPS);
    lagrange_weights(TIME_TAPS, TAP_PLACES, (float)(place - taps.first_row), taps.weights);
    return taps;
}

/* The phase to put back on what is interpolated there. */
static inline double compression_carrier_turns(const Compression *compression, double place) {
    return -place * compression->time_step_s * compression->carrier_hz;
}

/* What multiplies h[k] in (d|h) for an arrival at any time since the segment's start. */
void compression_arrival_at(const Compression *compression, int detector, double time_s,
                            float *real, float *imag);

static inline long compression_block_size(const Compression *compression) {
    return 2L * LANES * compression->nodes.count;
}
