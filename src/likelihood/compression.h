/* The data and noise curves, folded onto a few frequencies. */
#pragma once

#include "base/vector.h"
#include "detector/network.h"
#include "likelihood/nodes.h"
#include "model/harmonics.h"

/* Arrival times form rows. The scan for the signal looks at every SCAN_STRIDE-th. */
enum { SCAN_STRIDE = 4, TIME_TAPS = 8 };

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

static inline long compression_block_size(const Compression *compression) {
    return 2L * LANES * compression->nodes.count;
}
