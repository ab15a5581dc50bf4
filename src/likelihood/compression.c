#include "likelihood/compression.h"

#include <glib.h>
#include <string.h>

#include "base/lagrange.h"
#include "base/matrix.h"

enum { STENCIL = 10 };

static const double EARTH_RADIUS_S = 0.0215;
/* Arrival times resolve frequencies up to this, in units of 1/M: the ringdown of harmonic 4. */
static const double TOP_MASS_FREQUENCY = 0.16;
/* Detectors hear too little above this for a light binary's ringdown to need more. */
static const double HIGHEST_TOP_HZ = 900;
static const double ROWS_PER_TOP_CYCLE = 4;
static const double CARRIER_SHARE_OF_TOP = 0.4;

/* How one bin of the full grid is interpolated from the nodes. */
typedef struct {
    int first_node, count;
    float weights[STENCIL];
} Stencil;

static Stencil stencil_at(Frequencies nodes, int node_below, int bin) {
    if (nodes.bins[node_below] == bin) {
        return (Stencil){.first_node = node_below, .count = 1, .weights = {1}};
    }
    Stencil stencil = {.count = MIN(STENCIL, nodes.count)};
    stencil.first_node = CLAMP(node_below + 1 - STENCIL / 2, 0, nodes.count - stencil.count);
    const float spacing = (float)(nodes.bins[node_below + 1] - nodes.bins[node_below]);
    float offsets[STENCIL];
    for (int j = 0; j < stencil.count; j++) {
        offsets[j] = (float)(nodes.bins[stencil.first_node + j] - bin) / spacing;
    }
    lagrange_weights(stencil.count, offsets, 0, stencil.weights);
    return stencil;
}

/* What every detector's weights are built from, for each bin from the first node to the last. */
typedef struct {
    int first_bin, count;
    Stencil *stencils;
    double complex *centring;
} Interpolation;

static Interpolation interpolation_create(const Compression *compression,
                                          const Coverage *coverage) {
    const Frequencies nodes = compression->nodes;
    const int count = nodes.bins[nodes.count - 1] - nodes.bins[0] + 1;
    const Interpolation made = {nodes.bins[0], count, g_new(Stencil, count),
                                g_new(double complex, count)};
    for (int i = 0, node = 0; i < count; i++) {
        const int bin = made.first_bin + i;
        node += node + 1 < nodes.count && nodes.bins[node + 1] == bin;
        made.stencils[i] = stencil_at(nodes, node, bin);
        made.centring[i] =
            cexp(2 * M_PI * I * nodes_centring_turns(coverage, bin / compression->duration_s));
    }
    return made;
}

/* `filter` is, for each bin, what multiplies the centred waveform in (d|h) at the first time. */
VECTORISED static void fold_block(const Compression *compression, const Interpolation *from,
                                  const float complex *filter, int first_row, float *block) {
    for (int i = 0; i < from->count; i++) {
        const double turns_per_row =
            (compression->carrier_hz - (from->first_bin + i) / compression->duration_s) *
            compression->time_step_s;
        const float filter_real = crealf(filter[i]);
        const float filter_imag = cimagf(filter[i]);
        float term[2 * LANES];
#pragma omp simd
        for (int t = 0; t < LANES; t++) {
            float sine;
            float cosine;
            sincos_turns(turns_per_row * (first_row + t), &sine, &cosine);
            term[t] = filter_real * cosine - filter_imag * sine;
            term[LANES + t] = filter_real * sine + filter_imag * cosine;
        }
        const Stencil *stencil = &from->stencils[i];
        for (int j = 0; j < stencil->count; j++) {
            float *node = block + 2L * LANES * (stencil->first_node + j);
#pragma omp simd
            for (int t = 0; t < 2 * LANES; t++) {
                node[t] += stencil->weights[j] * term[t];
            }
        }
    }
    for (int k = 0; k < compression->nodes.count; k++) {
        const float complex centring =
            (float complex)conj(from->centring[compression->nodes.bins[k] - from->first_bin]);
        float *node = block + 2L * LANES * k;
        for (int t = 0; t < LANES; t++) {
            const float complex value = centring * (node[t] + I * node[LANES + t]);
            node[t] = crealf(value);
            node[LANES + t] = cimagf(value);
        }
    }
}

static float *scan_weights(const Compression *compression, const float *arrival) {
    const long block_size = compression_block_size(compression);
    float *scan = floats_create(block_size * compression->row_count / LANES / SCAN_STRIDE);
    for (int row = 0; row < compression->row_count; row += SCAN_STRIDE) {
        const int cell = row / SCAN_STRIDE;
        const float *source = arrival + row / LANES * block_size + row % LANES;
        float *target = scan + cell / LANES * block_size + cell % LANES;
        for (long at = 0; at < block_size; at += LANES) {
            target[at] = source[at];
        }
    }
    return scan;
}

static DetectorWeights fold_detector(const Compression *compression, const Interpolation *from,
                                     const Detector *detector) {
    const long block_size = compression_block_size(compression);
    DetectorWeights weights = {.power = floats_create(padded_to_lanes(compression->nodes.count)),
                               .arrival =
                                   floats_create(block_size * compression->row_count / LANES)};
    g_autofree float complex *filter = g_new(float complex, from->count);
    for (int i = 0; i < from->count; i++) {
        const int bin = from->first_bin + i;
        const double weight =
            4 / compression->duration_s * detector->inverse_psd[bin] * STRAIN_UNIT;
        const double turns = bin / compression->duration_s * compression->first_time_s;
        filter[i] = (float complex)(weight * conj(detector->strain[bin]) * from->centring[i] *
                                    cexp(-2 * M_PI * I * turns));
        const Stencil *stencil = &from->stencils[i];
        for (int j = 0; j < stencil->count; j++) {
            weights.power[stencil->first_node + j] +=
                stencil->weights[j] * (float)(weight * STRAIN_UNIT);
        }
    }
    for (int row = 0; row < compression->row_count; row += LANES) {
        fold_block(compression, from, filter, row, weights.arrival + row / LANES * block_size);
    }
    weights.scan = scan_weights(compression, weights.arrival);
    if (detector->calibration.knot_count > 0) {
        weights.basis =
            curve_basis_create(&detector->calibration, compression->nodes, compression->duration_s);
    }
    return weights;
}

static void choose_times(Compression *compression, const Coverage *coverage, double band_top_hz,
                         TimeRange times) {
    const double top_hz =
        fmin(fmin(band_top_hz, HIGHEST_TOP_HZ), TOP_MASS_FREQUENCY / coverage->lowest_total_mass_s);
    compression->carrier_hz = CARRIER_SHARE_OF_TOP * top_hz;
    compression->time_step_s = 1 / (ROWS_PER_TOP_CYCLE * top_hz * coverage->fineness);
    const double margin_s = EARTH_RADIUS_S + TIME_TAPS * compression->time_step_s;
    compression->first_time_s = times.earliest_s - margin_s;
    const double rows =
        (times.latest_s + margin_s - compression->first_time_s) / compression->time_step_s;
    compression->row_count = SCAN_STRIDE * padded_to_lanes((int)ceil(rows / SCAN_STRIDE));
}

Compression *compression_create(const Network *network, const Coverage *coverage,
                                double start_frequency_hz, TimeRange times) {
    const double duration_s = network->duration_s;
    const int first_bin =
        CLAMP((int)ceil(start_frequency_hz * duration_s), network->first_bin, network->end_bin - 1);
    int *bins = g_new(int, network->end_bin - first_bin);
    const int count = nodes_choose(coverage, duration_s, first_bin, network->end_bin, bins);
    Compression *compression = g_new(Compression, 1);
    *compression = (Compression){
        .nodes = {count, bins}, .duration_s = duration_s, .detector_count = network->count};
    choose_times(compression, coverage, network->end_bin / duration_s, times);

    const Interpolation interpolation = interpolation_create(compression, coverage);
    for (int d = 0; d < network->count; d++) {
        compression->detectors[d] =
            fold_detector(compression, &interpolation, &network->detectors[d]);
    }
    g_free(interpolation.stencils);
    g_free(interpolation.centring);
    return compression;
}

VECTORISED void compression_arrival_at(const Compression *compression, int detector, double time_s,
                                       float *real, float *imag) {
    const double place = (time_s - compression->first_time_s) / compression->time_step_s;
    const Taps taps = taps_at((Span){0, compression->row_count}, place);
    const float complex carrier =
        (float complex)cexp(2 * M_PI * I * compression_carrier_turns(compression, place));
    /* The taps may straddle two blocks, so they are spread over the lanes of both. */
    float lanes[2 * LANES] = {0};
    memcpy(lanes + taps.first_row % LANES, taps.weights, sizeof taps.weights);
    const long block_size = compression_block_size(compression);
    const float *early =
        compression->detectors[detector].arrival + taps.first_row / LANES * block_size;
    const float *late = taps.first_row % LANES + TIME_TAPS > LANES ? early + block_size : early;
    for (long k = 0; k < compression->nodes.count; k++) {
        float parts[2][LANES];
        for (long part = 0; part < 2; part++) {
            const long at = (2 * k + part) * LANES;
#pragma omp simd
            for (int t = 0; t < LANES; t++) {
                parts[part][t] = lanes[t] * early[at + t] + lanes[LANES + t] * late[at + t];
            }
        }
        const float complex sum = carrier * (lanes_sum(parts[0]) + I * lanes_sum(parts[1]));
        real[k] = crealf(sum);
        imag[k] = cimagf(sum);
    }
}

void compression_free(Compression *compression) {
    for (int d = 0; d < compression->detector_count; d++) {
        g_aligned_free(compression->detectors[d].power);
        g_aligned_free(compression->detectors[d].arrival);
        g_aligned_free(compression->detectors[d].scan);
        curve_basis_free(&compression->detectors[d].basis);
    }
    g_free((void *)compression->nodes.bins);
    g_free(compression);
}
