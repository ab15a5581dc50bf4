#include "likelihood/recalibration.h"

#include <glib.h>
#include <string.h>

#include "base/matrix.h"
#include "likelihood/quadratic.h"

struct Recalibration {
    const Network *network;
    const Compression *compression;
    const Harmonics *harmonics;
    Harmonics seen[MAX_DETECTORS];
    size_t seen_capacity[MAX_DETECTORS];
    Terms terms;
    float *real, *imag; /* scratch, over the nodes */
    Quadratic quadratic;
};

Recalibration *recalibration_create(const Network *network) {
    const int most_nodes = network->end_bin - network->first_bin;
    Recalibration *recalibration = g_new0(Recalibration, 1);
    recalibration->network = network;
    recalibration->terms = terms_create(most_nodes);
    recalibration->real = floats_create(padded_to_lanes(most_nodes));
    recalibration->imag = floats_create(padded_to_lanes(most_nodes));
    return recalibration;
}

void recalibration_free(Recalibration *recalibration) {
    if (!recalibration) {
        return;
    }
    for (int d = 0; d < MAX_DETECTORS; d++) {
        harmonics_free(&recalibration->seen[d]);
    }
    terms_free(&recalibration->terms);
    g_aligned_free(recalibration->real);
    g_aligned_free(recalibration->imag);
    g_free(recalibration);
}

/* The harmonics as one detector sees them under a curve. */
VECTORISED static const Harmonics *apply_curve(Recalibration *recalibration, int detector,
                                               const float *curve) {
    const CurveBasis *basis = &recalibration->compression->detectors[detector].basis;
    const int stride = basis->stride;
    float *real = recalibration->real;
    float *imag = recalibration->imag;
    curve_parts(basis, curve, real, imag);
#pragma omp simd
    for (int k = 0; k < stride; k++) {
        const float size = 1 + real[k];
        curve_rotation(imag[k], &real[k], &imag[k]);
        real[k] *= size;
        imag[k] *= size;
    }
    const Harmonics *source = recalibration->harmonics;
    Harmonics *seen = &recalibration->seen[detector];
    seen->count = source->count;
    seen->capacity = stride;
    memcpy(seen->order, source->order, sizeof seen->order);
    floats_reserve(&seen->values, &recalibration->seen_capacity[detector],
                   (size_t)2 * POLARISATIONS * seen->count * stride);
    for (int series = 0; series < POLARISATIONS * source->count; series++) {
        const float *from_real = harmonic_real(source, 0, series);
        const float *from_imag = harmonic_imag(source, 0, series);
        float *to_real = harmonic_real(seen, 0, series);
        float *to_imag = harmonic_imag(seen, 0, series);
#pragma omp simd
        for (int k = 0; k < stride; k++) {
            to_real[k] = from_real[k] * real[k] - from_imag[k] * imag[k];
            to_imag[k] = from_real[k] * imag[k] + from_imag[k] * real[k];
        }
    }
    return seen;
}

Signal recalibration_start(Recalibration *recalibration, const Compression *compression,
                           const Harmonics *harmonics) {
    static const double NO_DEVIATION[MAX_CURVE_VALUES] = {0};
    recalibration->compression = compression;
    recalibration->harmonics = harmonics;
    Signal signal = {0};
    for (int d = 0; d < recalibration->network->count; d++) {
        float mean[MAX_CURVE_VALUES];
        calibration_curve(&recalibration->network->detectors[d].calibration, NO_DEVIATION, mean);
        signal.seen[d] = apply_curve(recalibration, d, mean);
    }
    return signal;
}

/* Leaves the detector's strain at the pick in the scratch arrays. */
static inline void sum_strain(Recalibration *recalibration, int detector, const Pick *pick,
                              Response response) {
    const Harmonics *seen = &recalibration->seen[detector];
    float *real = recalibration->real;
    float *imag = recalibration->imag;
    memset(real, 0, seen->capacity * sizeof *real);
    memset(imag, 0, seen->capacity * sizeof *imag);
    for (int i = 0; i < seen->count; i++) {
        const float complex turn =
            cexpf(I * (float)seen->order[i] * pick->phase) / pick->luminosity_distance;
        for (int p = 0; p < POLARISATIONS; p++) {
            const float complex factor = turn * (float)(p == PLUS ? response.plus : response.cross);
            const float *own_real = harmonic_real(seen, i, p);
            const float *own_imag = harmonic_imag(seen, i, p);
#pragma omp simd
            for (int k = 0; k < seen->capacity; k++) {
                real[k] += crealf(factor) * own_real[k] - cimagf(factor) * own_imag[k];
                imag[k] += crealf(factor) * own_imag[k] + cimagf(factor) * own_real[k];
            }
        }
    }
}

/* ln L near the mean curve: its slope in each part, and its curvature in either. */
typedef struct {
    double slopes[CURVE_PARTS][MAX_BASIS_ROWS];
    double curvature[MAX_BASIS_ROWS][MAX_BASIS_ROWS];
} Expansion;

VECTORISED static void expand(Recalibration *recalibration, int detector, const Pick *pick,
                              Expansion *expansion) {
    const Network *network = recalibration->network;
    const Parameters place = {
        .ra = pick->ra, .dec = pick->dec, .psi = pick->psi, .geocent_time = pick->geocent_time};
    const Response response = detector_response(&network->detectors[detector], &place);
    sum_strain(recalibration, detector, pick, response);
    const Terms *terms = &recalibration->terms;
    compression_arrival_at(recalibration->compression, detector,
                           pick->geocent_time - network->start_time + response.delay_s, terms->real,
                           terms->imag);
    const DetectorWeights *weights = &recalibration->compression->detectors[detector];
    float *real = recalibration->real;
    float *imag = recalibration->imag;
#pragma omp simd
    for (int k = 0; k < weights->basis.stride; k++) {
        terms->power[k] = weights->power[k] * (real[k] * real[k] + imag[k] * imag[k]);
        const float in_phase = terms->real[k] * real[k] - terms->imag[k] * imag[k];
        imag[k] = -(terms->real[k] * imag[k] + terms->imag[k] * real[k]);
        real[k] = in_phase - terms->power[k];
    }
    curve_project(&weights->basis, real, expansion->slopes[CURVE_AMPLITUDE]);
    curve_project(&weights->basis, imag, expansion->slopes[CURVE_PHASE]);
    curve_project_pairs(&weights->basis, terms->power, expansion->curvature);
}

/* The posterior of one part's deviations. Before them come the directions that the extrinsic
 * integral absorbs: a constant, and for the phase a delay too. False if it has no peak. */
static bool factor_part(const Calibration *calibration, const Expansion *expansion, int part,
                        int absorbed, Quadratic *quadratic) {
    const int knot_count = calibration->knot_count;
    int rows[MAX_BASIS_ROWS];
    double scales[MAX_BASIS_ROWS];
    for (int i = 0; i < quadratic->size; i++) {
        const int row = rows[i] = i < absorbed ? knot_count + i : i - absorbed;
        scales[i] = i < absorbed ? 1 : calibration->sigma[part * knot_count + row];
        if (i >= absorbed && part == CURVE_AMPLITUDE) {
            scales[i] /= 1 + calibration->mean[row];
        }
        quadratic->gradient[i] = scales[i] * expansion->slopes[part][row];
        for (int j = 0; j <= i; j++) {
            quadratic->precision[i][j] =
                (i == j) + scales[i] * scales[j] * expansion->curvature[row][rows[j]];
        }
    }
    return quadratic_factor(quadratic);
}

static void draw_part(const Calibration *calibration, const Expansion *expansion, int part,
                      Quadratic *quadratic, Random *random, double *deviations,
                      Recalibrated *drawn) {
    const int absorbed = 1 + (part == CURVE_PHASE ? DELAY_ROW : CONSTANT_ROW);
    const int size = quadratic->size = absorbed + calibration->knot_count;
    double normals[MAX_BASIS_ROWS] = {0};
    double point[MAX_BASIS_ROWS];
    for (int i = absorbed; i < size; i++) {
        point[i] = normals[i] = random_normal(random);
    }
    if (expansion && factor_part(calibration, expansion, part, absorbed, quadratic)) {
        const double log_volume = quadratic_log_volume(quadratic, absorbed);
        quadratic_point(quadratic, absorbed, normals, point);
        drawn->log_weight +=
            log_volume + half_square(normals, absorbed, size) - half_square(point, absorbed, size);
        drawn->expected_gain += log_volume + half_square(quadratic->gradient, absorbed, size);
    }
    memcpy(deviations, point + absorbed, calibration->knot_count * sizeof *point);
}

Recalibrated recalibration_draw(Recalibration *recalibration, Extrinsic *guide, Random *random,
                                float *curves) {
    Pick pick;
    if (guide) {
        extrinsic_pick(guide, random, 1, &pick);
    }
    Recalibrated drawn = {0};
    for (int d = 0; d < recalibration->network->count; d++) {
        const Calibration *calibration = &recalibration->network->detectors[d].calibration;
        Expansion expansion;
        if (guide) {
            expand(recalibration, d, &pick, &expansion);
        }
        double deviations[MAX_CURVE_VALUES];
        for (int part = 0; part < CURVE_PARTS; part++) {
            draw_part(calibration, guide ? &expansion : NULL, part, &recalibration->quadratic,
                      random, deviations + (long)part * calibration->knot_count, &drawn);
        }
        calibration_curve(calibration, deviations, curves);
        drawn.signal.seen[d] = apply_curve(recalibration, d, curves);
        curves += calibration_value_count(calibration);
    }
    return drawn;
}
