#include "likelihood/plain.h"

#include <glib.h>

#include "base/vector.h"
#include "model/polarisations.h"

/* Bins are taken in blocks that stay in the first cache. Within a block, sums are in floats and
 * the time shift comes from one table; across blocks, both are in doubles. */
enum { BLOCK = 256 };

typedef struct {
    _Alignas(LANES * sizeof(float)) float real[BLOCK];
    float imag[BLOCK];
} Block;

/* From the first bin, and for a signal in STRAIN_UNIT. */
typedef struct {
    float *weight;                /* 4 / (T S) */
    float *data_real, *data_imag; /* 4 d / (T S) */
} Weighted;

struct PlainLikelihood {
    const Network *network;
    Frequencies band;
    Harmonics harmonics;
    Weighted detectors[MAX_DETECTORS];
};

/* How one detector sees a signal. */
typedef struct {
    Block shift;                        /* exp(2 pi i f t), from the start of a block */
    double complex block_shift, stride; /* the same at that start, and its step to the next */
    float plus, cross;
} Projection;

double overlaps_log_likelihood(const Overlaps *overlaps, int detector_count) {
    double sum = 0;
    for (int i = 0; i < detector_count; i++) {
        sum += creal(overlaps->data_signal[i]) - overlaps->signal_signal[i] / 2;
    }
    return sum;
}

PlainLikelihood *plain_likelihood_create(const Network *network) {
    PlainLikelihood *likelihood = g_new0(PlainLikelihood, 1);
    likelihood->network = network;
    likelihood->band = frequencies_create(network->first_bin, network->end_bin);
    const int count = likelihood->band.count;
    likelihood->harmonics = harmonics_create(count);
    for (int i = 0; i < network->count; i++) {
        const Detector *detector = &network->detectors[i];
        const Weighted weighted = {g_new(float, count), g_new(float, count), g_new(float, count)};
        for (int k = 0; k < count; k++) {
            const int bin = network->first_bin + k;
            const double weight =
                4 / network->duration_s * detector->inverse_psd[bin] * STRAIN_UNIT;
            weighted.weight[k] = (float)(weight * STRAIN_UNIT);
            weighted.data_real[k] = (float)(weight * creal(detector->strain[bin]));
            weighted.data_imag[k] = (float)(weight * cimag(detector->strain[bin]));
        }
        likelihood->detectors[i] = weighted;
    }
    return likelihood;
}

void plain_likelihood_free(PlainLikelihood *likelihood) {
    if (!likelihood) {
        return;
    }
    for (int i = 0; i < MAX_DETECTORS; i++) {
        g_free(likelihood->detectors[i].weight);
        g_free(likelihood->detectors[i].data_real);
        g_free(likelihood->detectors[i].data_imag);
    }
    frequencies_free(&likelihood->band);
    harmonics_free(&likelihood->harmonics);
    g_free(likelihood);
}

static void project(const Network *network, Response response, double geocent_time,
                    Projection *projection) {
    const double arrival_s = geocent_time - network->start_time + response.delay_s;
    const double turns = arrival_s / network->duration_s; /* from one bin to the next */
    projection->plus = (float)response.plus;
    projection->cross = (float)response.cross;
    projection->block_shift = cexp(2 * M_PI * I * turns * network->first_bin);
    projection->stride = cexp(2 * M_PI * I * turns * BLOCK);
#pragma omp simd
    for (int k = 0; k < BLOCK; k++) {
        sincos_turns(turns * k, &projection->shift.imag[k], &projection->shift.real[k]);
    }
}

static void sum_harmonics(const Harmonics *harmonics, int polarisation, int start, int count,
                          Block *sum) {
    *sum = (Block){0};
    for (int i = 0; i < harmonics->count; i++) {
        const float *real = harmonic_real(harmonics, i, polarisation) + start;
        const float *imag = harmonic_imag(harmonics, i, polarisation) + start;
#pragma omp simd
        for (int k = 0; k < count; k++) {
            sum->real[k] += real[k];
            sum->imag[k] += imag[k];
        }
    }
}

static void add_block(const Weighted *data, int start, int count, const Block *signal,
                      Projection *projection, double complex *data_signal, double *signal_signal) {
    const float *weight = data->weight + start;
    const float *data_real = data->data_real + start;
    const float *data_imag = data->data_imag + start;
    const Block *shift = &projection->shift;
    const float plus = projection->plus;
    const float cross = projection->cross;
    float real = 0;
    float imag = 0;
    float power = 0;
#pragma omp simd reduction(+ : real, imag, power)
    for (int k = 0; k < count; k++) {
        const float h_real = plus * signal[PLUS].real[k] + cross * signal[CROSS].real[k];
        const float h_imag = plus * signal[PLUS].imag[k] + cross * signal[CROSS].imag[k];
        const float product_real = h_real * data_real[k] + h_imag * data_imag[k];
        const float product_imag = h_real * data_imag[k] - h_imag * data_real[k];
        real += product_real * shift->real[k] - product_imag * shift->imag[k];
        imag += product_real * shift->imag[k] + product_imag * shift->real[k];
        power += weight[k] * (h_real * h_real + h_imag * h_imag);
    }
    *data_signal += projection->block_shift * (real + I * imag);
    *signal_signal += power;
    projection->block_shift *= projection->stride;
}

/* The overlaps of the workspace's harmonics, at 1 Mpc. */
VECTORISED static void sum_overlaps(const PlainLikelihood *likelihood, const Parameters *parameters,
                                    Overlaps *overlaps) {
    const Network *network = likelihood->network;
    Projection projections[MAX_DETECTORS];
    for (int i = 0; i < network->count; i++) {
        project(network, detector_response(&network->detectors[i], parameters),
                parameters->geocent_time, &projections[i]);
    }
    *overlaps = (Overlaps){0};
    for (int start = 0; start < likelihood->band.count; start += BLOCK) {
        const int count = MIN(BLOCK, likelihood->band.count - start);
        Block signal[POLARISATIONS];
        for (int p = 0; p < POLARISATIONS; p++) {
            sum_harmonics(&likelihood->harmonics, p, start, count, &signal[p]);
        }
        for (int i = 0; i < network->count; i++) {
            add_block(&likelihood->detectors[i], start, count, signal, &projections[i],
                      &overlaps->data_signal[i], &overlaps->signal_signal[i]);
        }
    }
}

bool plain_overlaps(PlainLikelihood *likelihood, Model *model, const Parameters *parameters,
                    Overlaps *overlaps) {
    if (!model_harmonics(model, parameters, likelihood->band, &likelihood->harmonics)) {
        return false;
    }
    sum_overlaps(likelihood, parameters, overlaps);
    const double distance_mpc = parameters->luminosity_distance;
    for (int i = 0; i < likelihood->network->count; i++) {
        overlaps->data_signal[i] /= distance_mpc;
        overlaps->signal_signal[i] /= distance_mpc * distance_mpc;
    }
    return isfinite(overlaps_log_likelihood(overlaps, likelihood->network->count));
}

VECTORISED void plain_terms(const PlainLikelihood *likelihood, const Parameters *parameters,
                            int detector, const Terms *terms) {
    const Network *network = likelihood->network;
    const Weighted *data = &likelihood->detectors[detector];
    const Response response = detector_response(&network->detectors[detector], parameters);
    const float plus = (float)(response.plus / parameters->luminosity_distance);
    const float cross = (float)(response.cross / parameters->luminosity_distance);
    const double turns =
        (parameters->geocent_time - network->start_time + response.delay_s) / network->duration_s;
    for (int start = 0; start < likelihood->band.count; start += BLOCK) {
        const int count = MIN(BLOCK, likelihood->band.count - start);
        Block signal[POLARISATIONS];
        for (int p = 0; p < POLARISATIONS; p++) {
            sum_harmonics(&likelihood->harmonics, p, start, count, &signal[p]);
        }
        for (int k = 0, at = start; k < count; k++, at++) {
            float sine;
            float cosine;
            sincos_turns(-turns * (network->first_bin + at), &sine, &cosine);
            const float complex strain =
                plus * (signal[PLUS].real[k] + I * signal[PLUS].imag[k]) +
                cross * (signal[CROSS].real[k] + I * signal[CROSS].imag[k]);
            const float complex product =
                strain * (cosine + I * sine) * (data->data_real[at] - I * data->data_imag[at]);
            terms->real[at] = crealf(product);
            terms->imag[at] = cimagf(product);
            terms->power[at] = data->weight[at] * crealf(strain * conjf(strain));
        }
    }
}

double noise_log_likelihood(const Network *network) {
    double sum = 0;
    for (int i = 0; i < network->count; i++) {
        const Detector *detector = &network->detectors[i];
        for (int k = network->first_bin; k < network->end_bin; k++) {
            sum +=
                creal(detector->strain[k] * conj(detector->strain[k])) * detector->inverse_psd[k];
        }
    }
    return -2 / network->duration_s * sum;
}
