#include "model/time_domain/spectrum.h"

#include <fftw3.h>
#include <glib.h>
#include <gsl/gsl_sf_bessel.h>
#include <string.h>

enum { SIZES = 24 };
enum { KERNEL_WIDTH = 6, HALF_WIDTH = KERNEL_WIDTH / 2, PADDED_WIDTH = 8, KERNEL_OFFSETS = 128 };

/* With this padding and shape the kernel errs by about 1e-5 (Beatty et al., IEEE Trans. Med.
 * Imaging 24, 799, equation 5). */
static const double LEAST_PADDING = 1.5;
static const double KERNEL_SHAPE = 12.25;

struct Spectrum {
    int series_count;
    int count, size, capacity; /* of samples, and of the FFT */
    int row_floats;            /* whole vectors, as many as the series need */
    double highest;
    float complex *samples, *bins;
    float *rows; /* from bin -HALF_WIDTH */
    fftwf_plan plans[SIZES];
    float kernel[KERNEL_OFFSETS + 2][PADDED_WIDTH];
};

Spectrum *spectrum_create(int series_count) {
    Spectrum *spectrum = g_new0(Spectrum, 1);
    spectrum->series_count = series_count;
    spectrum->row_floats = padded_to_lanes(4 * series_count);
    for (int offset = 0; offset <= KERNEL_OFFSETS; offset++) {
        for (int tap = 0; tap < KERNEL_WIDTH; tap++) {
            const double x = (tap + 1 - HALF_WIDTH - (double)offset / KERNEL_OFFSETS) / HALF_WIDTH;
            spectrum->kernel[offset][tap] =
                (float)((tap % 2 ? -1 : 1) * gsl_sf_bessel_I0(KERNEL_SHAPE * sqrt(1 - x * x)) *
                        exp(-KERNEL_SHAPE));
        }
    }
    return spectrum;
}

static void free_buffers(Spectrum *spectrum) {
    g_aligned_free(spectrum->samples);
    g_aligned_free(spectrum->bins);
    g_aligned_free(spectrum->rows);
}

void spectrum_free(Spectrum *spectrum) {
    if (!spectrum) {
        return;
    }
#pragma omp critical(fftwf_planner)
    for (int i = 0; i < SIZES; i++) {
        g_clear_pointer(&spectrum->plans[i], fftwf_destroy_plan);
    }
    free_buffers(spectrum);
    g_free(spectrum);
}

/* Series lie a cache line more than the FFT's size apart, or they would share one set of a cache.
 */
static float complex *series_in(const Spectrum *spectrum, float complex *buffer, int series) {
    return buffer + (long)series * (spectrum->size + LANES / 2);
}

static fftwf_plan *plan_of(Spectrum *spectrum) {
    return &spectrum->plans[g_bit_storage(spectrum->size) - 1];
}

static void make_room(Spectrum *spectrum) {
    if (spectrum->size > spectrum->capacity) {
        const size_t alignment = LANES * sizeof(float);
        const size_t cells = (size_t)spectrum->series_count * (spectrum->size + LANES);
        free_buffers(spectrum);
        spectrum->capacity = spectrum->size;
        spectrum->samples = g_aligned_alloc(cells, sizeof(float complex), alignment);
        spectrum->bins = g_aligned_alloc(cells, sizeof(float complex), alignment);
        spectrum->rows = g_aligned_alloc0(spectrum->size + KERNEL_WIDTH + 1,
                                          spectrum->row_floats * sizeof(float), alignment);
    }
    if (!*plan_of(spectrum)) {
        /* A measured plan would round differently from run to run. */
#pragma omp critical(fftwf_planner)
        *plan_of(spectrum) = fftwf_plan_dft_1d(spectrum->size, spectrum->samples, spectrum->bins,
                                               FFTW_FORWARD, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
    }
}

/* The kernel's transform is KERNEL_WIDTH sinh(z) / z, with z over 10. */
VECTORISED static void divide_by_kernel(int count, int size, float *weights) {
    const float shape = (float)KERNEL_SHAPE;
    const float scale = (float)(M_PI * KERNEL_WIDTH / size);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        const float x = scale * (float)(k - spectrum_origin(count));
        const float z = sqrtf(shape * shape - x * x);
        weights[k] *= z * expf(shape - z) / HALF_WIDTH;
    }
}

void spectrum_prepare(Spectrum *spectrum, int count, float *weights) {
    spectrum->count = count;
    spectrum->size = 1 << g_bit_storage((gulong)(LEAST_PADDING * count) - 1);
    make_room(spectrum);
    const size_t padding_bytes = (size_t)(spectrum->size - count) / 2 * sizeof(float complex);
    for (int series = 0; series < spectrum->series_count; series++) {
        memset(series_in(spectrum, spectrum->samples, series), 0, padding_bytes);
        memset(spectrum_samples(spectrum, series) + count, 0, padding_bytes);
    }
    divide_by_kernel(count, spectrum->size, weights);
}

/* The origin lies at the middle of the FFT, which only turns the sign of each odd bin. The kernel's
 * taps alternate to match. */
float complex *spectrum_samples(Spectrum *spectrum, int series) {
    return series_in(spectrum, spectrum->samples, series) + (spectrum->size - spectrum->count) / 2;
}

static void gather_rows(Spectrum *spectrum, int last_bin, int last_negative_bin) {
    const int series_count = spectrum->series_count;
    const int mask = spectrum->size - 1;
    const float complex *bins = spectrum->bins;
    const long apart = series_in(spectrum, spectrum->bins, 1) - bins;
    float complex *row = (float complex *)spectrum->rows;
    for (int bin = -HALF_WIDTH; bin <= last_bin; bin++, row += spectrum->row_floats / 2) {
        const float kept = bin <= last_negative_bin;
        for (int series = 0; series < series_count; series++) {
            memcpy(&row[series], &bins[series * apart + (bin & mask)], sizeof *row);
            const float complex mirror = bins[series * apart + (-bin & mask)];
            row[series_count + series] = complex_of(kept * crealf(mirror), -kept * cimagf(mirror));
        }
    }
}

bool spectrum_transform(Spectrum *spectrum, double lowest, double highest) {
    for (int series = 0; series < spectrum->series_count; series++) {
        float complex *bins = series_in(spectrum, spectrum->bins, series);
        fftwf_execute_dft(*plan_of(spectrum), series_in(spectrum, spectrum->samples, series), bins);
        if (!isfinite(crealf(bins[0]) + cimagf(bins[0]))) {
            return false;
        }
    }
    spectrum->highest = highest;
    gather_rows(spectrum, (int)(highest * spectrum->size) + HALF_WIDTH,
                (int)(lowest * spectrum->size) + HALF_WIDTH);
    return true;
}

/* One vector of a row, from the rows around it. */
static inline void add_vector(const float *restrict rows, int row_floats, const float *taps,
                              float cosine, float sine, float *restrict sum) {
    float value[LANES];
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        float total = 0;
#pragma GCC unroll 6
        for (int tap = 0; tap < KERNEL_WIDTH; tap++) {
            total += taps[tap] * rows[tap * row_floats + lane];
        }
        value[lane] = total;
    }
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        sum[lane] += cosine * value[lane] + (lane % 2 ? sine : -sine) * value[lane ^ 1];
    }
}

VECTORISED void spectrum_add(const Spectrum *spectrum, const double *frequencies, double delay,
                             SpectrumRow *sums) {
    if (frequencies[0] > spectrum->highest) {
        return;
    }
    int bins[LANES];
    int offsets[LANES];
    float shares[LANES];
    float cosines[LANES];
    float sines[LANES];
#pragma omp simd
    for (int k = 0; k < LANES; k++) {
        const double position = MIN(frequencies[k], spectrum->highest) * spectrum->size;
        bins[k] = (int)position;
        const float place = (float)(position - bins[k]) * KERNEL_OFFSETS;
        offsets[k] = (int)place;
        shares[k] = place - (float)offsets[k];
        sincos_turns(bins[k] / 2. - frequencies[k] * delay, &sines[k], &cosines[k]);
    }
    const int row_floats = spectrum->row_floats;
    for (int k = 0; k < LANES && frequencies[k] <= spectrum->highest; k++) {
        float taps[PADDED_WIDTH];
#pragma omp simd
        for (int tap = 0; tap < PADDED_WIDTH; tap++) {
            const float below = spectrum->kernel[offsets[k]][tap];
            taps[tap] = below + shares[k] * (spectrum->kernel[offsets[k] + 1][tap] - below);
        }
        const float *rows = spectrum->rows + (long)(bins[k] + 1) * row_floats;
        for (int first = 0; first < row_floats; first += LANES) {
            add_vector(rows + first, row_floats, taps, cosines[k], sines[k], sums[k].parts + first);
        }
    }
}
