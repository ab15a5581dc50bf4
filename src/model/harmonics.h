/* A waveform split by how it depends on bilby's `phase`. */
#pragma once

#include <complex.h>
#include <stdbool.h>

#include "model/frequencies.h"

enum { MAX_HARMONICS = 10 };
enum { PLUS, CROSS, POLARISATIONS };

/* Harmonics are stored at 1 Mpc in this unit, in 1/Hz, so that their squares fit a float. */
#define STRAIN_UNIT 1e-21

/* h(f) = sum over i of exp(i order[i] phase) harmonic_i(f), in bilby's Fourier convention and with
 * its origin of time, the merger. `phase` turns the orbit: it adds to phi_ref, and takes as much
 * from the spins' azimuths. A model that does not separate so has one harmonic, of order 0. */
typedef struct {
    int count;
    int order[MAX_HARMONICS];
    int capacity; /* floats in each array, a multiple of LANES */
    float *values;
} Harmonics;

Harmonics harmonics_create(int frequency_count);
void harmonics_free(Harmonics *harmonics);

/* Zeroes the harmonics in use, up to the end of the last vector. */
void harmonics_clear(Harmonics *harmonics, int frequency_count);

static inline float *harmonic_real(const Harmonics *harmonics, int index, int polarisation) {
    return harmonics->values +
           (long)(index * POLARISATIONS + polarisation) * 2 * harmonics->capacity;
}

static inline float *harmonic_imag(const Harmonics *harmonics, int index, int polarisation) {
    return harmonic_real(harmonics, index, polarisation) + harmonics->capacity;
}

/* One polarisation in 1/Hz, at a further turn `phase` of the orbit. */
void harmonics_sum(const Harmonics *harmonics, int frequency_count, int polarisation, double phase,
                   double distance_mpc, double complex *strain);

bool harmonics_are_finite(const Harmonics *harmonics, int frequency_count);

/* Zeroes each array beyond its first values, for loops that sweep whole vectors. */
void harmonics_clear_padding(Harmonics *harmonics, int frequency_count);
