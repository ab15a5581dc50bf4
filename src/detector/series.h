/* Strain in the time domain, and how bilby_pipe conditions it. These plan Fourier transforms, so
 * call them from one thread at a time. */
#pragma once

#include <complex.h>

#include "base/error.h"
#include "detector/noise_curve.h"

typedef struct {
    double start_time; /* GPS */
    double rate_hz;
    int count;
    double *samples;
} Series;

void series_clear(Series *series);

typedef enum {
    RESAMPLE_AS_LAL,  /* a Butterworth filter; the rates' ratio is a power of 2 */
    RESAMPLE_AS_GWPY, /* a Hamming-windowed sinc; the ratio is whole */
} Resampling;

/* To the same rate or a lower one. */
bool series_resample(Series *series, double rate_hz, Resampling method, ChorusError *error);

/* The first `bin_count` bins, in 1/Hz, after a Tukey window. The caller frees them. */
double complex *series_spectrum(const Series *series, double roll_off_s, int bin_count);

/* Adds the signal whose spectrum begins with those bins, and is zero after them. */
void series_add_spectrum(Series *series, const double complex *spectrum, int bin_count);

typedef struct {
    double duration_s, overlap_s, roll_off_s; /* of each piece */
    bool takes_median;                        /* or else the mean */
} Welch;

/* Welch's estimate, as gwpy and SciPy make it. The series holds at least one piece. */
NoiseCurve series_noise_curve(const Series *series, Welch welch);
