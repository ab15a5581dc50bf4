/* The fast likelihood against the plain one, and its extrinsic integral against a blind sum. */
#include <math.h>

#include "simulated.h"

#include "likelihood/extrinsic.h"
#include "likelihood/ladder.h"
#include "sampler/weights.h"

typedef struct {
    Job *job;
    const Network *network;
    Model *model;
    ExtrinsicPrior prior;
    Ladder *ladder;
    Extrinsic *extrinsic;
    Harmonics harmonics;
    double negligible;
    Random random;
} Bench;

static Bench *bench_create(double distance_mpc, const char *priors, const char *settings) {
    Bench *bench = g_new0(Bench, 1);
    bench->job = simulated_job(distance_mpc, priors, settings);
    const Analysis *analysis = &bench->job->analysis;
    ChorusError error;
    bench->network = &analysis->network;
    bench->negligible = -INFINITY;
    bench->model = model_create(&analysis->models[0], &error);
    bench->prior = extrinsic_prior_from(analysis->prior, bench->network->start_time, true);
    bench->ladder = ladder_create(bench->network, bench->prior.times);
    bench->extrinsic = extrinsic_create(bench->network, &bench->prior);
    bench->harmonics = harmonics_create(bench->network->end_bin);
    return bench;
}

static void bench_free(Bench *bench) {
    harmonics_free(&bench->harmonics);
    extrinsic_free(bench->extrinsic);
    ladder_free(bench->ladder);
    model_free(bench->model);
    job_free(bench->job);
    g_free(bench);
}

static double integrate(Bench *bench, Parameters binary, int effort) {
    binary.phase = bench->prior.given[PHASE] ? binary.phase : 0;
    const Compression *compression =
        ladder_rung(bench->ladder, (Grade){20, 1}, binary.mass_1, binary.mass_2);
    assert_true(model_harmonics(bench->model, &binary, compression->nodes, &bench->harmonics));
    assert_true(extrinsic_start(bench->extrinsic, compression, signal_seen_alike(&bench->harmonics),
                                &binary, bench->negligible, &bench->random));
    return extrinsic_integrate(bench->extrinsic, effort, &bench->random).log_likelihood;
}

/* ln of the mean of several estimates, each on its own grids. */
static double mean_integral(Bench *bench, Parameters binary, int effort) {
    enum { ESTIMATES = 64 };
    double estimates[ESTIMATES];
    for (int i = 0; i < ESTIMATES; i++) {
        estimates[i] = integrate(bench, binary, effort);
    }
    return weights_normalise(ESTIMATES, estimates) - log(ESTIMATES);
}

static double fast_path_error(Bench *bench, PlainLikelihood *plain, Parameters binary) {
    assert_true(isfinite(integrate(bench, binary, 64)));
    Pick pick;
    extrinsic_pick(bench->extrinsic, &bench->random, 1, &pick);
    Overlaps fast;
    Overlaps exact;
    pick_apply(&pick, &bench->prior, &bench->random, &binary, &fast);
    assert_true(plain_overlaps(plain, bench->model, &binary, &exact));
    assert_true(cabs(fast.data_signal[0] - exact.data_signal[0]) < 1);
    return overlaps_log_likelihood(&fast, bench->network->count) -
           overlaps_log_likelihood(&exact, bench->network->count);
}

static const char *const WIDE_MASSES = "chirp_mass = LogUniform(minimum=12, maximum=80), "
                                       "mass_ratio = LogUniform(minimum=0.1, maximum=1)";

static void picks_have_the_plain_likelihood(void **state) {
    (void)state;
    const char *const settings[] = {
        "waveform-approximant = IMRPhenomXPHMST\ndetectors = [H1, L1, V1, K1]",
        "waveform-approximant = IMRPhenomTPHM\nminimum-frequency = {H1: 23, L1: 30, waveform: 20}",
        "detectors = [L1]\nmaximum-frequency = 90"};
    for (size_t s = 0; s < G_N_ELEMENTS(settings); s++) {
        Bench *bench = bench_create(700, WIDE_MASSES, settings[s]);
        PlainLikelihood *plain = plain_likelihood_create(bench->network);
        const int count = 60;
        double squares = 0;
        for (int i = 0; i < count; i++) {
            const Parameters binary = i < 10 ? bench->job->analysis.injection
                                             : prior_draw(bench->prior.prior, &bench->random);
            squares += pow(fast_path_error(bench, plain, binary), 2);
        }
        assert_true(sqrt(squares / count) < 0.03);
        plain_likelihood_free(plain);
        bench_free(bench);
    }
}

/* Averages the plain likelihood over draws from the prior. The model is asked once: its harmonics
 * are summed here, with LAL's responses. */
static double blind_integral(Bench *bench, int count, double *error) {
    const Network *network = bench->network;
    Parameters binary = bench->job->analysis.injection;
    binary.phase = 0;
    const int bin_count = network->end_bin - network->first_bin;
    g_autofree int *bins = g_new(int, bin_count);
    for (int k = 0; k < bin_count; k++) {
        bins[k] = network->first_bin + k;
    }
    assert_true(
        model_harmonics(bench->model, &binary, (Frequencies){bin_count, bins}, &bench->harmonics));
    g_autofree double complex *plus = g_new(double complex, bin_count);
    g_autofree double complex *cross = g_new(double complex, bin_count);
    g_autofree double *values = g_new0(double, count);
    for (int n = 0; n < count; n++) {
        const Parameters drawn = prior_draw(bench->prior.prior, &bench->random);
        harmonics_sum(&bench->harmonics, bin_count, PLUS, drawn.phase, drawn.luminosity_distance,
                      plus);
        harmonics_sum(&bench->harmonics, bin_count, CROSS, drawn.phase, drawn.luminosity_distance,
                      cross);
        for (int d = 0; d < network->count; d++) {
            const Detector *detector = &network->detectors[d];
            const Response response = detector_response(detector, &drawn);
            const double time_s = drawn.geocent_time - network->start_time + response.delay_s;
            const double complex step = cexp(-2 * M_PI * I * time_s / network->duration_s);
            double complex shift = cpow(step, bins[0]);
            for (int k = 0; k < bin_count; k++, shift *= step) {
                const double complex signal =
                    shift * (response.plus * plus[k] + response.cross * cross[k]);
                values[n] += 4 / network->duration_s * detector->inverse_psd[bins[k]] *
                             creal(conj(detector->strain[bins[k]] - signal / 2) * signal);
            }
        }
    }
    const double log_mean = weights_normalise(count, values) - log(count);
    *error = 1 / sqrt(weights_effective_count(count, values));
    return log_mean;
}

static void weak_signals_match_a_blind_sum(void **state) {
    (void)state;
    static const struct {
        const char *detectors, *priors, *time_reference;
    } CASES[] = {
        {"H1", "", "geocent"},
        {"H1, L1", "", "geocent"},
        {"H1, L1, V1", "", "geocent"},
        {"H1, L1, V1, K1", "", "geocent"},
        {"H1, L1", "ra = 1.3, dec = -0.6", "geocent"},
        {"H1, L1", "psi = 0.4, phase = 0.7", "geocent"},
        {"H1, L1, V1", "ra = 1.3, dec = -0.6, geocent_time = 1239082262", "geocent"},
        {"H1, L1",
         "ra = Uniform(minimum=-2, maximum=2), dec = Uniform(minimum=-1, maximum=0.5), "
         "psi = Uniform(minimum=0, maximum=5), phase = Gaussian(mu=0, sigma=1), "
         "geocent_time = Gaussian(mu=1239082262, sigma=0.01)",
         "geocent"},
        {"H1, L1", "", "H1"},
        {"H1, L1", "L1_time = Gaussian(mu=1239082262.01, sigma=0.005)", "L1"},
        {"H1, L1", "ra = 1.3, dec = -0.6", "V1"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autofree char *priors = g_strdup_printf(
            "%s, luminosity_distance = %s, %s", WIDE_MASSES,
            c == 5 ? "6000" : "PowerLaw(alpha=2, minimum=1000, maximum=9000)", CASES[c].priors);
        g_autofree char *settings = g_strdup_printf(
            "detectors = [%s]\ndeltaT = 0.03\nminimum-frequency = 40\nmaximum-frequency = 100\n"
            "time-reference = %s",
            CASES[c].detectors, CASES[c].time_reference);
        Bench *bench = bench_create(3700, priors, settings);
        double error;
        const double blind = blind_integral(bench, 60000, &error);
        const double fast = mean_integral(bench, bench->job->analysis.injection, 256);
        assert_true(error < 0.1);
        assert_double_equal(fast, blind, 0.02 + 3 * error);
        bench_free(bench);
    }
}

/* Too loud for a blind sum. Each part of a prior must hold its share of the whole integral. */
static void loud_integrals_add_up_over_parts_of_the_prior(void **state) {
    (void)state;
    const char *const networks[] = {"detectors = [H1, L1]", "detectors = [H1, L1, V1]"};
    for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
        Bench *whole = bench_create(500, WIDE_MASSES, networks[n]);
        const Parameters injection = whole->job->analysis.injection;
        const double integral = mean_integral(whole, injection, 256);
        /* The same through the other path, where the caller integrates over psi. */
        g_autofree char *priors = g_strdup_printf("%s, psi = 0.4", WIDE_MASSES);
        Bench *sliced = bench_create(500, priors, networks[n]);
        enum { SLICES = 512 };
        double slices[SLICES];
        for (int i = 0; i < SLICES; i++) {
            Parameters binary = injection;
            binary.psi = M_PI * i / SLICES;
            slices[i] = integrate(sliced, binary, 1024);
        }
        const double sum = weights_normalise(SLICES, slices) - log(SLICES);
        assert_true(integral > 300);
        assert_double_equal(integral, sum, 0.15);
        bench_free(sliced);
        bench_free(whole);
    }
}

/* The loudest peak cannot be reached from a wrong direction, where the detectors must compromise.
 */
static void a_wrong_direction_keeps_every_time(void **state) {
    (void)state;
    const char *const times[] = {"Uniform(minimum=1239082261.96, maximum=1239082262.04)",
                                 "1239082262"};
    Bench *benches[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *priors =
            g_strdup_printf("%s, ra = 4.8, dec = -0.3, geocent_time = %s", WIDE_MASSES, times[i]);
        benches[i] = bench_create(800, priors, "");
    }
    Parameters binary = benches[0]->job->analysis.injection;
    binary.ra = 4.8;
    binary.dec = -0.3;
    const double whole = mean_integral(benches[0], binary, 64);
    /* The second integral leaves the time to its caller. */
    enum { SLICES = 1000 };
    double slices[SLICES];
    benches[1]->prior.window = benches[0]->prior.window;
    Ladder *own = benches[1]->ladder;
    benches[1]->ladder = benches[0]->ladder;
    for (int i = 0; i < SLICES; i++) {
        binary.geocent_time = 1239082261.96 + 0.08 * (i + 0.5) / SLICES;
        slices[i] = integrate(benches[1], binary, 64);
    }
    benches[1]->ladder = own;
    assert_true(whole > 50);
    assert_double_equal(whole, weights_normalise(SLICES, slices) - log(SLICES), 0.3);
    bench_free(benches[0]);
    bench_free(benches[1]);
}

/* From a weak signal to a clear one, with the least that can matter just below the integral. */
static void dropping_negligible_times_keeps_the_integral(void **state) {
    (void)state;
    for (int distance_mpc = 2000; distance_mpc > 1200; distance_mpc -= 300) {
        Bench *bench = bench_create(distance_mpc, WIDE_MASSES, "detectors = [H1, L1, V1]");
        const double whole = mean_integral(bench, bench->job->analysis.injection, 128);
        assert_true(whole > 10);
        bench->negligible = whole - 4;
        assert_double_equal(mean_integral(bench, bench->job->analysis.injection, 128), whole, 0.05);
        bench_free(bench);
    }
}

static void a_narrow_gaussian_distance_is_resolved(void **state) {
    (void)state;
    const char *const distances[] = {"Gaussian(mu=2500, sigma=5)", "2500"};
    double integrals[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *priors =
            g_strdup_printf("%s, luminosity_distance = %s", WIDE_MASSES, distances[i]);
        Bench *bench = bench_create(2500, priors, "");
        integrals[i] = mean_integral(bench, bench->job->analysis.injection, 256);
        bench_free(bench);
    }
    assert_double_equal(integrals[0], integrals[1], 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_have_the_plain_likelihood),
        cmocka_unit_test(weak_signals_match_a_blind_sum),
        cmocka_unit_test(a_wrong_direction_keeps_every_time),
        cmocka_unit_test(dropping_negligible_times_keeps_the_integral),
        cmocka_unit_test(a_narrow_gaussian_distance_is_resolved),
        cmocka_unit_test(loud_integrals_add_up_over_parts_of_the_prior),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
