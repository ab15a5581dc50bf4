/* The inner product of equation 1 of arXiv:2409.19404, as a sum over a few hundred frequencies.
 * A mismatch is half the squared norm of a difference, so the sum's error is a share of it. */
#pragma once

#include "detector/noise_curve.h"
#include "model/model.h"

/* A whitened waveform is `length` floats: the real parts, padded with zeros, and then the
 * imaginary ones. The inner product of two is their dot product. */
typedef struct {
    double duration_s;
    int first_bin, end_bin;
    double *inverse_psd; /* at every bin */

    int count, length;
    int *bins;
    double *root_weight;
    double longest_delay_s; /* between two waveforms, that the nodes resolve */

    Harmonics harmonics; /* of the last observation */
    double complex *strain;
} SparseBand;

/* False when the noise curve says nothing about those frequencies. Clear it in either case. */
bool band_init(SparseBand *band, const NoiseCurve *noise, double minimum_frequency_hz,
               double maximum_frequency_hz, double duration_s);
void band_clear(SparseBand *band);

/* The shortest power of two, from 4 s, that holds the signal from that frequency. */
double band_duration_s(const Binary *binary, double start_frequency_hz);

/* Chooses the frequencies for a binary. */
void band_place(SparseBand *band, const Binary *binary);

static inline double band_frequency_hz(const SparseBand *band, int node) {
    return band->bins[node] / band->duration_s;
}

/* Observes a solved model. False where it fails. */
bool band_observe(SparseBand *band, Model *model, View view);

/* h+ and then hx of the last observation, whitened, at a further turn of the orbit. */
void band_whiten(SparseBand *band, double phase, float *polarisations);

/* Multiplies a whitened waveform by exp(2 pi i f t). */
void band_advance(const SparseBand *band, const float *waveform, double time_s, float *advanced);

double band_dot(const SparseBand *band, const float *first, const float *second);
