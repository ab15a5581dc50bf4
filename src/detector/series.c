#include "detector/series.h"

#include <fftw3.h>
#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <lal/ResampleTimeSeries.h>
#include <lal/TimeSeries.h>
#include <lal/Units.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void series_clear(Series *series) {
    g_clear_pointer(&series->samples, g_free);
}

static bool resample_as_lal(Series *series, int ratio, ChorusError *error) {
    const LIGOTimeGPS epoch = {0};
    REAL8TimeSeries *copy = XLALCreateREAL8TimeSeries("", &epoch, 0, 1 / series->rate_hz,
                                                      &lalDimensionlessUnit, series->count);
    bool done = copy != NULL;
    if (done) {
        memcpy(copy->data->data, series->samples, series->count * sizeof(double));
        done = XLALResampleREAL8TimeSeries(copy, ratio / series->rate_hz) == XLAL_SUCCESS;
    }
    if (done) {
        memcpy(series->samples, copy->data->data, copy->data->length * sizeof(double));
    }
    XLALDestroyREAL8TimeSeries(copy);
    return done || failure(error, "LAL could not resample the strain");
}

/* SciPy's decimate(), with a filter of 20 * ratio + 1 taps and zeros beyond the ends. */
static void resample_as_gwpy(Series *series, int ratio) {
    const int reach = 10 * ratio;
    g_autofree double *taps = g_new0(double, reach + 1); /* from the middle outwards */
    double gain = taps[0] = 1;
    for (int j = 1; j <= reach; j++) {
        const double angle = M_PI * j / ratio;
        taps[j] = sin(angle) / angle * (0.54 + 0.46 * cos(M_PI * j / reach));
        gain += 2 * taps[j];
    }
    double *samples = g_new0(double, series->count / ratio);
    for (int i = 0; i < series->count / ratio; i++) {
        const int centre = i * ratio;
        for (int j = MAX(-reach, -centre); j <= MIN(reach, series->count - 1 - centre); j++) {
            samples[i] += taps[abs(j)] * series->samples[centre + j];
        }
        samples[i] /= gain;
    }
    g_free(series->samples);
    series->samples = samples;
}

bool series_resample(Series *series, double rate_hz, Resampling method, ChorusError *error) {
    const unsigned ratio = (unsigned)lrint(series->rate_hz / rate_hz);
    const bool power_of_two = (ratio & (ratio - 1)) == 0;
    if (ratio * rate_hz != series->rate_hz || (method == RESAMPLE_AS_LAL && !power_of_two)) {
        return bad_input(error,
                         "cannot resample from %g Hz to a sampling-frequency of %g Hz: the rate "
                         "can only be divided by %s",
                         series->rate_hz, rate_hz,
                         method == RESAMPLE_AS_LAL ? "a power of 2" : "a whole number");
    }
    if (ratio == 1) {
        return true;
    }
    if (method == RESAMPLE_AS_GWPY) {
        resample_as_gwpy(series, (int)ratio);
    } else if (!resample_as_lal(series, (int)ratio, error)) {
        return false;
    }
    series->count /= (int)ratio;
    series->rate_hz = rate_hz;
    return true;
}

/* At `place` from 0 to 1, for a window whose two tapers each take `taper` of it. */
static double tukey(double place, double taper) {
    const double from_end = MIN(place, 1 - place);
    return from_end < taper ? (1 - cos(M_PI * from_end / taper)) / 2 : 1;
}

double complex *series_spectrum(const Series *series, double roll_off_s, int bin_count) {
    const int count = series->count;
    g_autofree double *windowed = g_new(double, count);
    double complex *spectrum = g_new(double complex, count / 2 + 1);
    fftw_plan plan = fftw_plan_dft_r2c_1d(count, windowed, spectrum, FFTW_ESTIMATE);
    const double taper = roll_off_s * series->rate_hz / count;
    for (int i = 0; i < count; i++) {
        windowed[i] = series->samples[i] * tukey(i / (count - 1.0), taper) / series->rate_hz;
    }
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    return g_renew(double complex, spectrum, bin_count);
}

void series_add_spectrum(Series *series, const double complex *spectrum, int bin_count) {
    const int count = series->count;
    g_autofree double complex *padded = g_new0(double complex, count / 2 + 1);
    g_autofree double *signal = g_new(double, count);
    fftw_plan plan = fftw_plan_dft_c2r_1d(count, padded, signal, FFTW_ESTIMATE);
    memcpy(padded, spectrum, bin_count * sizeof *spectrum);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    for (int i = 0; i < count; i++) {
        series->samples[i] += signal[i] * series->rate_hz / count;
    }
}

/* The one-sided periodogram of each piece, less its mean. A bin's values lie side by side. */
static double *periodograms(const Series *series, int length, int stride, int pieces,
                            double taper) {
    const int bins = length / 2 + 1;
    g_autofree double *window = g_new(double, length);
    g_autofree double *windowed = g_new(double, length);
    g_autofree double complex *spectrum = g_new(double complex, bins);
    fftw_plan plan = fftw_plan_dft_r2c_1d(length, windowed, spectrum, FFTW_ESTIMATE);
    double window_power = 0;
    for (int i = 0; i < length; i++) {
        window[i] = tukey((double)i / length, taper); /* periodic, unlike the segment's */
        window_power += window[i] * window[i];
    }
    double *power = g_new(double, (size_t)bins *pieces);
    for (int piece = 0; piece < pieces; piece++) {
        const double *samples = series->samples + (size_t)piece * stride;
        const double mean = gsl_stats_mean(samples, 1, length);
        for (int i = 0; i < length; i++) {
            windowed[i] = (samples[i] - mean) * window[i];
        }
        fftw_execute(plan);
        for (int k = 0; k < bins; k++) {
            const double sides = k == 0 || 2 * k == length ? 1 : 2;
            power[(size_t)k * pieces + piece] =
                sides * creal(spectrum[k] * conj(spectrum[k])) / (series->rate_hz * window_power);
        }
    }
    fftw_destroy_plan(plan);
    return power;
}

/* The median's ratio to the mean: Allen et al., gr-qc/0509116, appendix B. */
static double median_bias(int pieces) {
    double bias = 1;
    for (int even = 2; even < pieces; even += 2) {
        bias += 1.0 / (even + 1) - 1.0 / even;
    }
    return bias;
}

NoiseCurve series_noise_curve(const Series *series, Welch welch) {
    const int length = (int)lrint(welch.duration_s * series->rate_hz);
    const int stride = MAX(1, length - (int)(welch.overlap_s * series->rate_hz));
    const int pieces = (series->count - length) / stride + 1;
    g_autofree double *power =
        periodograms(series, length, stride, pieces, welch.roll_off_s / welch.duration_s);
    const double bias = median_bias(pieces);
    const NoiseCurve curve = noise_curve_create(length / 2 + 1);
    for (int k = 0; k < curve.count; k++) {
        double *values = power + (size_t)k * pieces;
        curve.frequency_hz[k] = k / welch.duration_s;
        curve.psd[k] = welch.takes_median ? gsl_stats_median(values, 1, pieces) / bias
                                          : gsl_stats_mean(values, 1, pieces);
    }
    return curve;
}
