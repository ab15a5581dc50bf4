/* The shared transform against a slow, obvious sum, for a made-up chirp in a swinging frame. */
#include <glib.h>
#include <lal/LALConstants.h>
#include <lal/SphericalHarmonics.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "model/time_domain/time_domain.h"

enum { MODE_COUNT = 7, BIN_COUNT = 40, TRACK_COUNT = 400 };

static const Mode MODES[MODE_COUNT] = {{2, 2}, {2, 1}, {3, 3}, {3, 2}, {4, 4}, {4, 3}, {5, 5}};
static const double TOTAL_MASS_MSUN = 40;
static const double TOTAL_MASS_S = 40 * LAL_MTSUN_SI;
static const double START = -12000, END = 200;
static const View VIEW = {1.1, 0.4};

/* The frequency rises as a binary's does, and levels off at 0.23. */
static double orbital_phase(double t) {
    const double remaining = (hypot(t, 30) - t) / 2 + 10;
    return -0.55 * pow(remaining, 5. / 8) + 0.115 * (hypot(t, 30) + t);
}

static double complex coprecessing_mode(int index, double t) {
    const double amplitude = pow(hypot(t, 30), -0.25) / (1 + exp(t / 12)) / (1 + index);
    return amplitude * cexp(I * (index - MODES[index].m * orbital_phase(t)));
}

static Quaternion frame_at(double t) {
    const double alpha = orbital_phase(t) / 15;
    return quaternion_from_euler(alpha, 0.9 + 0.3 * sin(alpha / 2), -0.6 * alpha);
}

/* h+ - i hx, with the orbit turned on by `phase`, from LAL's harmonics at the observer's Euler
 * angles in the co-precessing frame. */
static double complex strain_at(double t, double phase) {
    const Quaternion q =
        quaternion_product(quaternion_inverse(frame_at(t)),
                           quaternion_from_euler(M_PI_2 - VIEW.phi_ref, VIEW.iota, 0));
    const double theta = 2 * atan2(hypot(q.x, q.y), hypot(q.w, q.z));
    const double half_sum = atan2(q.z, q.w);
    const double half_difference = atan2(-q.x, q.y);
    const double phi = half_sum + half_difference - phase;
    double complex strain = 0;
    for (int i = 0; i < MODE_COUNT; i++) {
        const int l = MODES[i].l;
        const int m = MODES[i].m;
        const double complex mode = coprecessing_mode(i, t);
        strain +=
            mode * XLALSpinWeightedSphericalHarmonic(theta, phi, -2, l, m) +
            pow(-1, l) * conj(mode) * XLALSpinWeightedSphericalHarmonic(theta, phi, -2, l, -m);
    }
    return strain * cexp(2 * I * (half_sum - half_difference));
}

static SignalOutline outline_with(double *times, double *frequencies) {
    for (int i = 0; i < TRACK_COUNT; i++) {
        times[i] = START * pow(1 - i / (TRACK_COUNT - 1.), 3);
        frequencies[i] = orbital_phase(times[i] + 0.5) - orbital_phase(times[i] - 0.5);
    }
    return (SignalOutline){.total_mass_msun = TOTAL_MASS_MSUN,
                           .conditioning = {.first_taper_s = 0.4, .second_taper_s = 0.1},
                           .start_time = START,
                           .end_time = END,
                           .silent_time = END,
                           .highest_frequency = 1.3,
                           .track_count = TRACK_COUNT,
                           .track_time = times,
                           .track_frequency = frequencies};
}

static void fill(const Sampling *sampling) {
    for (const Stretch *s = sampling->stretches; s < sampling->stretches + sampling->count; s++) {
        for (int k = 0; k < s->count; k++) {
            const double t = s->first_time + k * s->step;
            assert_true(t >= START && t <= END);
            const Quaternion frame = frame_at(t);
            s->w[k] = frame.w;
            s->x[k] = frame.x;
            s->y[k] = frame.y;
            s->z[k] = frame.z;
            for (int i = 0; i < MODE_COUNT; i++) {
                s->real[i][k] = creal(coprecessing_mode(i, t));
                s->imag[i][k] = cimag(coprecessing_mode(i, t));
            }
        }
    }
}

static double hann_rise(double share) {
    return pow(sin(M_PI_2 * fmin(share, 1)), 2);
}

static void sum_directly(double duration_s, double phase, const int *bins,
                         double complex sums[POLARISATIONS][BIN_COUNT]) {
    const double step = 0.5;
    const double start = fmax(START, END - duration_s / TOTAL_MASS_S);
    const double scale = TOTAL_MASS_MSUN * LAL_MRSUN_SI / (1e6 * LAL_PC_SI) * step * TOTAL_MASS_S;
    for (int i = 0; i < (END - start) / step; i++) {
        const double t = start + (i + 0.5) * step;
        const double elapsed_s = (t - START) * TOTAL_MASS_S;
        const double complex strain =
            scale * hann_rise(elapsed_s / 0.4) * hann_rise(elapsed_s / 0.1) * strain_at(t, phase);
        for (int k = 0; k < BIN_COUNT; k++) {
            const double complex wave =
                cexp(-2 * M_PI * I * bins[k] / duration_s * t * TOTAL_MASS_S);
            sums[PLUS][k] += creal(strain) * wave;
            sums[CROSS][k] -= cimag(strain) * wave;
        }
    }
}

static TimeDomain *domain_for(double duration_s) {
    const ModelSettings settings = {
        .duration_s = duration_s, .start_frequency_hz = 10, .maximum_frequency_hz = 2048};
    return time_domain_create(&settings, MODE_COUNT, MODES);
}

/* The root mean square error, with each bin weighted as the signal's energy is spread in ln f. */
static double error_against_direct_sum(double duration_s, double phase) {
    double times[TRACK_COUNT];
    double frequencies[TRACK_COUNT];
    const SignalOutline outline = outline_with(times, frequencies);
    TimeDomain *domain = domain_for(duration_s);
    const Sampling *sampling = time_domain_plan(domain, &outline);
    assert_true(sampling && sampling->count >= 3);
    fill(sampling);

    int bins[BIN_COUNT];
    for (int k = 0; k < BIN_COUNT; k++) {
        bins[k] = (int)(duration_s * 15 * pow(1.125, k));
    }
    Harmonics harmonics = harmonics_create(BIN_COUNT);
    assert_true(time_domain_observe(domain, VIEW, (Frequencies){BIN_COUNT, bins}, &harmonics));
    double complex expected[POLARISATIONS][BIN_COUNT] = {0};
    sum_directly(duration_s, phase, bins, expected);
    double error = 0;
    double power = 0;
    for (int p = 0; p < POLARISATIONS; p++) {
        double complex strain[BIN_COUNT];
        harmonics_sum(&harmonics, BIN_COUNT, p, phase, 1, strain);
        for (int k = 0; k < BIN_COUNT; k++) {
            error += pow(bins[k] * cabs(strain[k] - expected[p][k]), 2);
            power += pow(bins[k] * cabs(expected[p][k]), 2);
        }
    }
    harmonics_free(&harmonics);
    time_domain_free(domain);
    return sqrt(error / power);
}

static void harmonics_add_up_to_the_direct_sum_at_any_phase(void **state) {
    (void)state;
    assert_float_equal(error_against_direct_sum(4, 0), 0, 1e-4);
    assert_float_equal(error_against_direct_sum(3, 2.1), 0, 1e-4);
}

static void a_signal_longer_than_the_segment_keeps_its_end(void **state) {
    (void)state;
    assert_float_equal(error_against_direct_sum(1.5, 0.7), 0, 2e-3);
}

static void what_is_not_finite_fails(void **state) {
    (void)state;
    double times[TRACK_COUNT];
    double frequencies[TRACK_COUNT];
    const SignalOutline outline = outline_with(times, frequencies);
    TimeDomain *domain = domain_for(4);
    SignalOutline spoilt = outline;
    spoilt.start_time = NAN;
    assert_null(time_domain_plan(domain, &spoilt));
    spoilt = outline;
    spoilt.highest_frequency = 1e9;
    assert_null(time_domain_plan(domain, &spoilt));

    const Sampling *sampling = time_domain_plan(domain, &outline);
    fill(sampling);
    const Frequencies one_bin = {1, (const int[]){400}};
    Harmonics harmonics = harmonics_create(1);
    sampling->stretches[1].imag[4][20] = NAN;
    assert_false(time_domain_observe(domain, VIEW, one_bin, &harmonics));
    fill(sampling);
    assert_true(time_domain_observe(domain, VIEW, one_bin, &harmonics));
    harmonics_free(&harmonics);
    time_domain_free(domain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harmonics_add_up_to_the_direct_sum_at_any_phase),
        cmocka_unit_test(a_signal_longer_than_the_segment_keeps_its_end),
        cmocka_unit_test(what_is_not_finite_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
