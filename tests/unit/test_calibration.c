/* Calibration on the fast path against the plain one, and both integrals against blind sums. */
#include <math.h>

#include "simulated.h"

#include "likelihood/ladder.h"
#include "likelihood/plain_calibration.h"
#include "likelihood/recalibration.h"
#include "sampler/weights.h"

typedef struct {
    Job *job;
    Network *network;
    Parameters binary;
    Model *model;
    ExtrinsicPrior prior;
    Ladder *ladder;
    const Compression *compression;
    Harmonics harmonics;
    Extrinsic *extrinsic;
    Recalibration *recalibration;
    PlainLikelihood *plain;
    PlainCalibration *plain_calibration;
    Random random;
    float curves[MAX_DETECTORS * MAX_CURVE_VALUES];
} Bench;

/* The data has no calibration error, so it lies about a standard deviation from these means. */
static void shift_means(Network *network) {
    Random random = {7};
    for (int d = 0; d < network->count; d++) {
        Calibration *calibration = &network->detectors[d].calibration;
        for (int i = 0; i < calibration_value_count(calibration); i++) {
            calibration->mean[i] = calibration->sigma[i] * random_normal(&random);
        }
    }
}

static Bench *bench_create(double distance_mpc, const char *settings) {
    g_autofree char *all_settings = g_strconcat(
        "calibration-model = CubicSpline\n"
        "spline-calibration-amplitude-uncertainty-dict = {H1: 0.03, L1: 0.04, V1: 0.05}\n"
        "spline-calibration-phase-uncertainty-dict = {H1: 0.04, L1: 0.03, V1: 0.05}\n",
        settings, NULL);
    Bench *bench = g_new0(Bench, 1);
    bench->job = simulated_job(distance_mpc, "", all_settings);
    Analysis *analysis = &bench->job->analysis;
    Network *network = bench->network = &analysis->network;
    shift_means(network);
    bench->binary = analysis->injection;
    bench->binary.phase = 0;
    bench->model = model_create(&analysis->models[0], &(ChorusError){0});
    bench->prior = extrinsic_prior_from(analysis->prior, network->start_time, true);
    bench->ladder = ladder_create(network, bench->prior.times);
    bench->compression =
        ladder_rung(bench->ladder, (Grade){20, 1}, bench->binary.mass_1, bench->binary.mass_2);
    bench->harmonics = harmonics_create(network->end_bin);
    assert_true(model_harmonics(bench->model, &bench->binary, bench->compression->nodes,
                                &bench->harmonics));
    bench->extrinsic = extrinsic_create(network, &bench->prior);
    bench->recalibration = recalibration_create(network);
    bench->plain = plain_likelihood_create(network);
    bench->plain_calibration = plain_calibration_create(network);
    return bench;
}

static void bench_free(Bench *bench) {
    plain_calibration_free(bench->plain_calibration);
    plain_likelihood_free(bench->plain);
    recalibration_free(bench->recalibration);
    extrinsic_free(bench->extrinsic);
    harmonics_free(&bench->harmonics);
    ladder_free(bench->ladder);
    model_free(bench->model);
    job_free(bench->job);
    g_free(bench);
}

static double integrate(Bench *bench, Signal signal, int effort) {
    assert_true(extrinsic_start(bench->extrinsic, bench->compression, signal, &bench->binary,
                                -INFINITY, &bench->random));
    return extrinsic_integrate(bench->extrinsic, effort, &bench->random).log_likelihood;
}

static double estimate(Bench *bench, bool guided, int effort) {
    const Signal mean =
        recalibration_start(bench->recalibration, bench->compression, &bench->harmonics);
    guided = guided && isfinite(integrate(bench, mean, LEAST_EFFORT));
    const Recalibrated drawn = recalibration_draw(
        bench->recalibration, guided ? bench->extrinsic : NULL, &bench->random, bench->curves);
    return integrate(bench, drawn.signal, effort) + drawn.log_weight;
}

typedef struct {
    double log_mean, effective_share;
} Average;

static Average average(Bench *bench, bool guided, int effort, int count) {
    g_autofree double *weights = g_new(double, count);
    for (int i = 0; i < count; i++) {
        weights[i] = estimate(bench, guided, effort);
    }
    const double log_mean = weights_normalise(count, weights) - log(count);
    return (Average){log_mean, weights_effective_count(count, weights) / count};
}

static void picks_have_the_plain_likelihood_under_their_curves(void **state) {
    (void)state;
    Bench *bench = bench_create(500, "detectors = [H1, L1, V1]\nspline-calibration-nodes = 13\n"
                                     "minimum-frequency = {H1: 20, L1: 30, V1: 45}");
    for (int i = 0; i < 20; i++) {
        assert_true(isfinite(estimate(bench, true, 64)));
        Pick pick;
        extrinsic_pick(bench->extrinsic, &bench->random, 1, &pick);
        Parameters point = bench->binary;
        Overlaps fast;
        Overlaps exact;
        pick_apply(&pick, &bench->prior, &bench->random, &point, &fast);
        assert_true(plain_overlaps(bench->plain, bench->model, &point, &exact));
        const double gain =
            plain_calibration_gain(bench->plain_calibration, bench->plain, &point, bench->curves);
        assert_float_equal(overlaps_log_likelihood(&fast, 3),
                           overlaps_log_likelihood(&exact, 3) + gain, 0.05);
    }
    bench_free(bench);
}

static void guided_curves_give_the_average_over_the_prior(void **state) {
    (void)state;
    Bench *bench = bench_create(700, "");
    const Average blind = average(bench, false, 16, 3000);
    const Average guided = average(bench, true, 16, 500);
    assert_float_equal(guided.log_mean, blind.log_mean, 0.15);
    bench_free(bench);
}

static void guided_curves_stay_efficient_for_loud_signals(void **state) {
    (void)state;
    const char *const networks[] = {"detectors = [L1]", "", "detectors = [H1, L1, V1]"};
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++) {
        Bench *bench = bench_create(600, networks[i]); /* SNRs of 27, 35 and 44 */
        assert_true(average(bench, true, 128, 300).effective_share > 0.6);
        bench_free(bench);
    }
}

static void the_plain_integral_is_the_average_over_the_prior(void **state) {
    (void)state;
    enum { DRAWS = 20000 };
    Bench *bench = bench_create(1000, "detectors = [L1]\nmaximum-frequency = 256");
    const Calibration *calibration = &bench->network->detectors[0].calibration;
    Parameters point = bench->job->analysis.injection;
    g_autofree double *gains = g_new(double, DRAWS);
    for (int shift = 0; shift < 2; shift++) {
        point.phase += 0.05 * shift;
        Overlaps overlaps;
        assert_true(plain_overlaps(bench->plain, bench->model, &point, &overlaps));
        for (int n = 0; n < DRAWS; n++) {
            double deviations[MAX_CURVE_VALUES];
            for (int i = 0; i < calibration_value_count(calibration); i++) {
                deviations[i] = random_normal(&bench->random);
            }
            calibration_curve(calibration, deviations, bench->curves);
            gains[n] = plain_calibration_gain(bench->plain_calibration, bench->plain, &point,
                                              bench->curves);
        }
        assert_float_equal(
            plain_calibration_marginal_gain(bench->plain_calibration, bench->plain, &point),
            weights_normalise(DRAWS, gains) - log(DRAWS), 0.05);
    }
    bench_free(bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_have_the_plain_likelihood_under_their_curves),
        cmocka_unit_test(guided_curves_give_the_average_over_the_prior),
        cmocka_unit_test(guided_curves_stay_efficient_for_loud_signals),
        cmocka_unit_test(the_plain_integral_is_the_average_over_the_prior),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
