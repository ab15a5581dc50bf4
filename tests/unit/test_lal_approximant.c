#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <string.h>

#include "model/lal_approximant.h"
#include "model_trials.h"

static const Parameters BINARY = {40, 25, 0.6, 0.4, 0, M_PI, .theta_jn = 1, .phase = 0.7};

static Model *lal_model(const ModelSettings *settings) {
    ChorusError error;
    Model *model = model_create_as(&LAL_PRECESSING, settings, &error);
    assert_non_null(model);
    return model;
}

static double distance_between(const ModelSettings *first, int stride, const ModelSettings *second,
                               Parameters parameters) {
    Model *models[] = {lal_model(first), lal_model(second)};
    g_autofree Spectrum *spectra = g_new(Spectrum, 2);
    assert_true(trial_spectrum(models[0], parameters, stride, 0, &spectra[0]));
    assert_true(trial_spectrum(models[1], parameters, 1, 0, &spectra[1]));
    model_free(models[0]);
    model_free(models[1]);
    return spectra_distance(&spectra[0], stride, &spectra[1]);
}

static void gives_lals_values_in_the_band_and_zero_outside(void **state) {
    (void)state;
    ModelSettings settings = trial_settings("imrphenomd");
    settings.maximum_frequency_hz = 300;
    Model *model = trial_model(&settings);
    assert_true(model->kind->aligned_spins_only);
    g_autofree Spectrum *ours = g_new(Spectrum, 1);
    assert_true(trial_spectrum(model, BINARY, 1, 0, ours));
    COMPLEX16FrequencySeries *lals[POLARISATIONS] = {NULL, NULL};
    XLALSimInspiralChooseFDWaveform(&lals[PLUS], &lals[CROSS], 40 * LAL_MSUN_SI, 25 * LAL_MSUN_SI,
                                    0, 0, 0.6, 0, 0, -0.4, 1e6 * LAL_PC_SI, 1, 0.7, 0, 0, 0, 0.5,
                                    20, 300, 20, NULL, IMRPhenomD);
    for (int p = 0; p < POLARISATIONS; p++) {
        for (int bin = 0; bin < TRIAL_BINS; bin++) {
            const double complex expected = bin >= 40 && bin <= 600 ? lals[p]->data->data[bin] : 0;
            assert_true(cabs(ours->strain[p][bin] - expected) <= 1e-6 * cabs(expected));
        }
        XLALDestroyCOMPLEX16FrequencySeries(lals[p]);
    }
    model_free(model);
}

/* They differ by LAL's own interpolation across a grid. */
static void a_few_bins_agree_with_the_grid(void **state) {
    (void)state;
    const char *const names[] = {"IMRPhenomD",   "IMRPhenomHM",   "IMRPhenomXAS", "IMRPhenomXHM",
                                 "IMRPhenomPv2", "IMRPhenomXPHM", "IMRPhenomXO4a"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const ModelSettings settings = trial_settings(names[i]);
        Parameters parameters = BINARY;
        parameters.tilt_1 = i < 4 ? 0 : 1;
        const double distance = distance_between(&settings, 9, &settings, parameters);
        if (!(distance < 2e-3)) {
            fail_msg("%s: %.1e", names[i], distance);
        }
    }
}

static void a_narrow_band_does_not_alias_a_time_domain_model(void **state) {
    (void)state;
    ModelSettings settings = trial_settings("IMRPhenomTHM");
    g_autofree Spectrum *spectra = g_new(Spectrum, 2);
    for (int i = 0; i < 2; i++) {
        settings.maximum_frequency_hz = i ? 512 : 64;
        Model *model = lal_model(&settings);
        assert_true(trial_spectrum(model, BINARY, 1, 0, &spectra[i]));
        model_free(model);
    }
    assert_true(cabs(spectra[0].strain[PLUS][128]) > 0);
    assert_memory_equal(spectra[0].strain[PLUS], spectra[1].strain[PLUS],
                        129 * sizeof(double complex));
}

static void modes_and_arguments_reach_lal(void **state) {
    (void)state;
    ModelSettings quadrupole = trial_settings("IMRPhenomXPHM");
    add_mode_pair(&quadrupole, 2, 2);
    const ModelSettings whole = trial_settings("IMRPhenomXPHM");
    Parameters parameters = BINARY;
    parameters.tilt_1 = 1;
    assert_true(distance_between(&quadrupole, 1, &whole, parameters) > 2e-2);
    ModelSettings other_angles = quadrupole;
    add_argument(&other_angles, "PhenomXPrecVersion", 102);
    assert_true(distance_between(&quadrupole, 1, &other_angles, parameters) > 2e-2);
}

static void refusals_name_the_cause(void **state) {
    (void)state;
    ModelSettings unsound = trial_settings("IMRPhenomXP");
    add_argument(&unsound, "PhenomXPrecVersion", 320);
    assert_refused(unsound, "wrong waveforms at random");
    assert_refused(trial_settings("IMRPhenomX04a"), "nearest known one is IMRPhenomXO4a");
    assert_refused(trial_settings("IMRPhenomPv2_NRTidal"), "black holes");
    g_setenv("LAL_DATA_PATH", "", TRUE);
    assert_refused(trial_settings("NRSur7dq4"), "NRSur7dq4_v1.0.h5, which is published at https");

    ModelSettings settings = trial_settings("IMRPhenomXPHM");
    add_argument(&settings, "PhenomXPrecVersio", 102);
    assert_refused(settings, "nearest known one is PhenomXPrecVersion");
    settings = trial_settings("IMRPhenomXPHM");
    add_argument(&settings, "PhenomXPrecVersion", 999);
    assert_refused(settings, "PhenomXPrecVersion = 999");
    settings.arguments[0].value = 1.5;
    assert_refused(settings, "whole number");
    settings = trial_settings("IMRPhenomXPHM");
    add_mode_pair(&settings, 5, 5);
    assert_refused(settings, "mode-array");
    add_mode_pair(&settings, 2, 3);
    assert_refused(settings, "no mode (2, 3)");
}

static void is_independent_of_threads_and_history(void **state) {
    (void)state;
    const char *const names[] = {"IMRPhenomPv2", "IMRPhenomXPNR"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const ModelSettings settings = trial_settings(names[i]);
        assert_independent_of_threads_and_history(&settings, 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_lals_values_in_the_band_and_zero_outside),
        cmocka_unit_test(a_few_bins_agree_with_the_grid),
        cmocka_unit_test(a_narrow_band_does_not_alias_a_time_domain_model),
        cmocka_unit_test(modes_and_arguments_reach_lal),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(is_independent_of_threads_and_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
