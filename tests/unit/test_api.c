/* What only C callers can do wrong, and the handles' lifetimes under the sanitizers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "chorus.h"

static const char *const NAMES[] = {
    "mass_1", "mass_2", "chi_1", "chi_2", "theta_jn", "phase", "luminosity_distance", "phi_jl"};
static const double VALUES[] = {50, 50, 30, 30, 0.5, 0.5, 0, 0, 1, 1, 2, 2, 100, 200, 0, 0};
static const ChorusPoints NEAR_AND_FAR = {2, G_N_ELEMENTS(NAMES), NAMES, VALUES};
static const ChorusProgress SILENT = {0};

static ChorusAnalysis *load_models(void) {
    const ChorusOption keys[] = {{"detectors", "H1"},
                                 {"waveform-approximant", "IMRPhenomXHM,IMRPhenomTHM"}};
    ChorusError error;
    ChorusAnalysis *analysis = chorus_analysis_load(NULL, (ChorusOptions){G_N_ELEMENTS(keys), keys},
                                                    CHORUS_FOR_WAVEFORMS, &error);
    assert_non_null(analysis);
    return analysis;
}

static void waveforms_fall_with_distance(G_GNUC_UNUSED void **state) {
    ChorusAnalysis *analysis = load_models();
    const ChorusDescription *description = chorus_analysis_describe(analysis);
    const size_t row_length = (size_t)4 * description->frequency_count;
    g_autofree double *strain = g_new(double, 2 * row_length);
    const size_t at_50_hz = 2 * (size_t)(50 * description->duration_s);
    for (int model = 0; model < description->model_count; model++) {
        ChorusError error;
        assert_true(chorus_waveforms(analysis, model, &NEAR_AND_FAR, SILENT, strain, &error));
        assert_true(fabs(strain[at_50_hz] / strain[row_length + at_50_hz] - 2) < 1e-6);
    }
    chorus_analysis_free(analysis);
}

static void refuses_what_was_not_loaded(G_GNUC_UNUSED void **state) {
    ChorusAnalysis *analysis = load_models();
    ChorusError error;
    assert_false(chorus_waveforms(analysis, 2, &NEAR_AND_FAR, SILENT, NULL, &error));
    assert_non_null(strstr(error.message, "no model 2"));
    assert_false(chorus_log_likelihoods(analysis, 0, &NEAR_AND_FAR, SILENT, NULL, &error));
    assert_non_null(strstr(error.message, "without its data"));
    assert_false(chorus_run(analysis, SILENT, &error));
    assert_non_null(strstr(error.message, "without its priors"));
    assert_int_equal(error.status, CHORUS_BAD_INPUT);
    chorus_analysis_free(analysis);
}

static void weights_sum_to_one(G_GNUC_UNUSED void **state) {
    ChorusError error;
    ChorusWeigher *weigher = chorus_weigher_create((ChorusOptions){0}, &error);
    assert_null(chorus_weigher_model(weigher, 3));
    double mismatches[6];
    double weights[6];
    assert_true(chorus_weights(weigher, &NEAR_AND_FAR, mismatches, weights, &error));
    assert_true(fabs(weights[1] + weights[3] + weights[5] - 1) < 1e-12);
    chorus_weigher_free(weigher);
}

static bool say_no(G_GNUC_UNUSED const char *line, void *calls) {
    ++*(int *)calls;
    return false;
}

static void mismatches_stop_when_told(G_GNUC_UNUSED void **state) {
    const ChorusOption options[] = {
        {"model", "IMRPhenomXHM"}, {"reference", "IMRPhenomTHM"}, {"aligned", "True"}};
    int calls = 0;
    double means[2];
    double deviations[2];
    ChorusError error;
    assert_false(chorus_mismatches(&NEAR_AND_FAR, (ChorusOptions){G_N_ELEMENTS(options), options},
                                   (ChorusProgress){say_no, &calls}, means, deviations, &error));
    assert_int_equal(calls, 1);
    assert_int_equal(error.status, CHORUS_FAILED);
}

static void samples_are_derived_and_scored(G_GNUC_UNUSED void **state) {
    ChorusError error;
    ChorusResult *samples = chorus_result_from_points(&NEAR_AND_FAR, &error);
    assert_true(chorus_result_numbers(samples, "total_mass", &error)[1] == 80);
    assert_string_equal(chorus_result_fields(samples), "{}");
    const char *const distance[] = {"luminosity_distance"};
    const ChorusPoints truth = {1, 1, distance, (const double[]){100}};
    double score = 0;
    double width = 0;
    assert_true(chorus_scores(samples, &truth, NULL, 1, distance, &score, &width, &error));
    assert_true(fabs(score - M_SQRT1_2) < 1e-12 && isnan(width));
    chorus_result_free(samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waveforms_fall_with_distance),
        cmocka_unit_test(refuses_what_was_not_loaded),
        cmocka_unit_test(weights_sum_to_one),
        cmocka_unit_test(mismatches_stop_when_told),
        cmocka_unit_test(samples_are_derived_and_scored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
