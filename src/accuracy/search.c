#include "accuracy/search.h"

#include <glib.h>
#include <gsl/gsl_sf_bessel.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

/* A signal with less of its two polarisations' power than this is lost in rounding. */
static const double FAINTEST_SIGNAL = 1e-7;

/* Below this mismatch, the series' rounding may have led the search astray. */
static const double NEARLY_THE_SAME = 1e-4;

typedef struct {
    double width_hz; /* the standard deviation of the frequency */
    double top_hz;   /* with all but 1e-4 of the power below it */
} Spread;

static double power_at(const SparseBand *band, const float *signal, int node) {
    double power = 0;
    for (int part = 0; part < 2 * POLARISATIONS; part++) {
        power += pow(signal[part * (band->length / 2) + node], 2);
    }
    return power;
}

static Spread spread_of(const SparseBand *band, const float *signal) {
    double moment[3] = {0};
    for (int k = 0; k < band->count; k++) {
        const double power = power_at(band, signal, k);
        moment[0] += power;
        moment[1] += power * band_frequency_hz(band, k);
        moment[2] += power * pow(band_frequency_hz(band, k), 2);
    }
    int top = band->count - 1;
    double tail = power_at(band, signal, top);
    while (top > 0 && tail < 1e-4 * moment[0]) {
        tail += power_at(band, signal, --top);
    }
    return (Spread){sqrt(moment[2] / moment[0] - pow(moment[1] / moment[0], 2)),
                    band_frequency_hz(band, top)};
}

/* The sum over pairs of polarisations of the squared complex overlap, which no phase changes. */
static double envelope(const SparseBand *band, const float *signal, const float *template,
                       double time_s, float *advanced) {
    const int half = band->length / 2;
    float *quadrature = advanced + band->length;
    double sum = 0;
    for (int p = 0; p < POLARISATIONS; p++) {
        band_advance(band, signal + p * band->length, time_s, advanced);
        for (int k = 0; k < half; k++) {
            quadrature[k] = -advanced[half + k];
            quadrature[half + k] = advanced[k];
        }
        for (int q = 0; q < POLARISATIONS; q++) {
            sum += pow(band_dot(band, template + q * band->length, advanced), 2) +
                   pow(band_dot(band, template + q * band->length, quadrature), 2);
        }
    }
    return sum;
}

/* exp(i a x) is the sum of (2 - [n = 0]) i^n J_n(a) T_n(x): the Jacobi-Anger expansion. This holds
 * the real factors, and i^n is left to search_take_signal(). */
static void expand_time_shift(Search *search, const SparseBand *band) {
    for (int k = 0; k < band->count; k++) {
        double bessel[TIME_TERMS];
        gsl_sf_bessel_Jn_array(0, TIME_TERMS - 1,
                               2 * M_PI * band_frequency_hz(band, k) * search->half_width_s,
                               bessel);
        for (int n = 0; n < TIME_TERMS; n++) {
            /* Subnormal floats are slow. */
            search->chebyshev[k * TIME_TERMS + n] =
                fabs(bessel[n]) < 1e-10 ? 0 : (n ? 2 : 1) * bessel[n];
        }
    }
}

/* Those of the template that is nominally the signal. */
static Place own_angles(const Search *search, double phi_ref) {
    Place place = {{0}};
    place.axis[search->templates.aligned ? PHASE_TURN : AZIMUTH] = phi_ref;
    return place;
}

void search_open_window(Search *search, const SparseBand *band, const float *signal,
                        double phi_ref) {
    const size_t length = band->length;
    floats_reserve(&search->chebyshev, &search->chebyshev_capacity, length * TIME_TERMS);
    floats_reserve(&search->columns, &search->columns_capacity, length * 2 * TIME_TERMS);
    floats_reserve(&search->waveforms, &search->waveforms_capacity, length * 4);
    /* At this shift the envelope has fallen to a tenth, unless the series would end too soon. */
    const Spread spread = spread_of(band, signal);
    search->half_width_s =
        fmin(0.25 / spread.width_hz, 0.8 * TIME_TERMS / (2 * M_PI * spread.top_hz));
    expand_time_shift(search, band);

    float *template = search->waveforms;
    const Place own = own_angles(search, phi_ref);
    templates_at(&search->templates, band, own.axis[AZIMUTH], own.axis[PHASE_TURN], template);
    const double step_s = search->half_width_s / 4;
    const int steps = (int)(band->longest_delay_s / step_s);
    double highest = -1;
    for (int i = -steps; i <= steps; i++) {
        const double height = envelope(band, signal, template, i * step_s, template + 2 * length);
        if (height > highest) {
            highest = height;
            search->centre_s = i * step_s;
        }
    }
}

void search_take_signal(Search *search, const SparseBand *band, const float *signal,
                        double phi_ref) {
    enum { COLUMNS = POLARISATIONS * TIME_TERMS };
    const int half = band->length / 2;
    search->signal = signal;
    search->last_peak = search->own_angles = own_angles(search, phi_ref);
    memset(search->columns, 0, sizeof(float) * band->length * COLUMNS);
    for (int p = 0; p < POLARISATIONS; p++) {
        float *centred = search->waveforms;
        band_advance(band, signal + p * band->length, search->centre_s, centred);
        for (int k = 0; k < band->count; k++) {
            /* The real part of i^n times the signal. Its imaginary part is that of n + 3. */
            const float turned[4] = {centred[k], -centred[half + k], -centred[k],
                                     centred[half + k]};
            const float *factor = search->chebyshev + k * TIME_TERMS;
            float *real = search->columns + k * COLUMNS + p * TIME_TERMS;
            float *imag = real + half * COLUMNS;
#pragma GCC unroll 24
            for (int n = 0; n < TIME_TERMS; n++) {
                real[n] = factor[n] * turned[n % 4];
                imag[n] = factor[n] * turned[(n + 3) % 4];
            }
        }
    }
    const Templates *templates = &search->templates;
    matrix_multiply(templates->azimuth_terms * FOURIER_ROWS * POLARISATIONS, band->length, COLUMNS,
                    (MatrixView){templates->series, band->length, 1}, search->columns,
                    search->overlaps[0][0]);
}

/* From the waveforms themselves, and in doubles, so that it is the mismatch of a real template. */
static double mismatch_at(Search *search, const SparseBand *band, const float *signal, Place angles,
                          double time_s) {
    float *advanced = search->waveforms + band->length;
    float *plus = advanced + band->length;
    const float *cross = plus + band->length;
    band_advance(band, signal, time_s, advanced);
    templates_at(&search->templates, band, angles.axis[AZIMUTH], angles.axis[PHASE_TURN], plus);
    const double overlaps[] = {band_dot(band, plus, advanced), band_dot(band, cross, advanced)};
    const double gram[] = {band_dot(band, plus, plus), band_dot(band, plus, cross),
                           band_dot(band, cross, cross)};
    const double squared = squared_match(overlaps, gram, search->landscape.plus_only) /
                           band_dot(band, advanced, advanced);
    return 1 - sqrt(CLAMP(squared, 0, 1));
}

static void mix_landscape(Search *search, float plus_share, float cross_share) {
    float *mixed = search->landscape.overlaps[0][0][0];
    for (int row = 0; row < search->templates.azimuth_terms * FOURIER_ROWS * POLARISATIONS; row++) {
        for (int n = 0; n < TIME_TERMS; n++) {
            mixed[row * TIME_TERMS + n] = plus_share * search->overlaps[row][PLUS][n] +
                                          cross_share * search->overlaps[row][CROSS][n];
        }
    }
    search->landscape.templates = &search->templates;
}

double search_mismatch(Search *search, const SparseBand *band, double kappa, bool plus_only) {
    const float *plus = search->signal;
    const float *cross = plus + band->length;
    const double share[] = {cos(kappa), sin(kappa)};
    float *signal = search->waveforms;
    for (int k = 0; k < band->length; k++) {
        signal[k] = share[PLUS] * plus[k] + share[CROSS] * cross[k];
    }
    const double power = band_dot(band, signal, signal);
    if (!(power > FAINTEST_SIGNAL * (band_dot(band, plus, plus) + band_dot(band, cross, cross)))) {
        return NAN;
    }
    mix_landscape(search, share[PLUS] / sqrt(power), share[CROSS] / sqrt(power));
    search->landscape.plus_only = plus_only;
    search->last_peak = highest_peak(&search->landscape, search->last_peak);
    const double time_s =
        search->centre_s + search->half_width_s * search->last_peak.axis[TIME_SHIFT];
    const double found = mismatch_at(search, band, signal, search->last_peak, time_s);
    return found > NEARLY_THE_SAME
               ? found
               : fmin(found, mismatch_at(search, band, signal, search->own_angles, 0));
}

void search_clear(Search *search) {
    templates_clear(&search->templates);
    g_aligned_free(search->chebyshev);
    g_aligned_free(search->columns);
    g_aligned_free(search->waveforms);
}
