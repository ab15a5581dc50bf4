/* The Fourier transforms of a few short series at any frequency: an FFT with a little padding, and
 * a Kaiser-Bessel kernel between its bins (Jackson et al., IEEE Trans. Med. Imaging 10, 473). */
#pragma once

#include <stdbool.h>

#include "base/vector.h"
#include "model/harmonics.h"

enum { SPECTRUM_ROW_FLOATS = (4 * MAX_HARMONICS + LANES - 1) / LANES * LANES };

/* The transforms of n series at one frequency f, and after them the conjugates of those at -f. */
typedef struct {
    _Alignas(LANES *
             sizeof(float)) float parts[SPECTRUM_ROW_FLOATS]; /* real and imaginary in turn */
} SpectrumRow;

/* A workspace for one thread. Its buffers and plans grow to the longest series that it has met. */
typedef struct Spectrum Spectrum;
Spectrum *spectrum_create(int series_count); /* at most MAX_HARMONICS */
void spectrum_free(Spectrum *spectrum);

/* Starts on series of `count` samples, a multiple of LANES. Multiplies each sample's weight by what
 * makes up for the kernel. */
void spectrum_prepare(Spectrum *spectrum, int count, float *weights);

/* Where to write the weighted samples of a series. */
float complex *spectrum_samples(Spectrum *spectrum, int series);

/* Keeps frequencies from -lowest to highest, in cycles a sample. False if a sample is not finite.
 */
bool spectrum_transform(Spectrum *spectrum, double lowest, double highest);

/* The sample that time is counted from. */
static inline int spectrum_origin(int count) {
    return count / 2;
}

/* Adds the transforms at increasing frequencies, in cycles a sample, each delayed by `delay`
 * samples. There are LANES frequencies. Those above the highest add nothing. */
void spectrum_add(const Spectrum *spectrum, const double *frequencies, double delay,
                  SpectrumRow *sums);
