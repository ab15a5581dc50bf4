#include <glib.h>
#include <lal/Date.h>
#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>
#include <lal/LALSimIMR.h>
#include <lal/LALSimInspiral.h>
#include <math.h>

#include "model/lal_settings.h"
#include "model/phenomt/phenomt.h"
#include "model/polarisations.h"
#include "model_trials.h"

static const Parameters PRECESSING = {
    60, 24, 0.8, 0.6, 1.3, 2.0, 1.0, 2.5, 1.1, 0.7, .luminosity_distance = 1};

static ModelSettings settings_for(const char *name, double duration_s) {
    ModelSettings settings = trial_settings(name);
    settings.duration_s = duration_s;
    settings.maximum_frequency_hz = 1024;
    return settings;
}

static Polarisations blank_for(const ModelSettings *settings) {
    return polarisations_create(settings, (int)(1024 * settings->duration_s));
}

static Polarisations ours(const ModelSettings *settings, const Parameters *parameters) {
    Model *model = trial_model(settings);
    assert_true(model->kind == &PHENOM_TPHM || model->kind == &PHENOM_THM);
    Polarisations signal = blank_for(settings);
    assert_true(model_polarisations(model, parameters, &signal));
    model_free(model);
    return signal;
}

static Polarisations lals(const ModelSettings *settings, const Parameters *parameters,
                          double nyquist_hz) {
    Binary b;
    View view;
    binary_from_parameters(parameters, settings->reference_frequency_hz, &b, &view);
    ChorusError error;
    LALDict *options = lal_dictionary(settings, &error);
    COMPLEX16FrequencySeries *strain[POLARISATIONS] = {NULL, NULL};
    assert_int_equal(0,
                     XLALSimInspiralFD(&strain[PLUS], &strain[CROSS], b.mass_1_msun * LAL_MSUN_SI,
                                       b.mass_2_msun * LAL_MSUN_SI, b.spin_1[0], b.spin_1[1],
                                       b.spin_1[2], b.spin_2[0], b.spin_2[1], b.spin_2[2],
                                       1e6 * LAL_PC_SI, view.iota, view.phi_ref, 0, 0, 0,
                                       1 / settings->duration_s, settings->start_frequency_hz,
                                       nyquist_hz, settings->reference_frequency_hz, options,
                                       XLALSimInspiralGetApproximantFromString(settings->name)));
    Polarisations signal = blank_for(settings);
    for (int p = 0; p < POLARISATIONS; p++) {
        const double turns_a_bin = XLALGPSGetREAL8(&strain[p]->epoch) / settings->duration_s;
        for (int k = signal.band.bins[0]; k < signal.bin_count; k++) {
            signal.strain[p][k] = strain[p]->data->data[k] * cexp(-2 * M_PI * I * turns_a_bin * k);
        }
        XLALDestroyCOMPLEX16FrequencySeries(strain[p]);
    }
    XLALDestroyDict(options);
    return signal;
}

/* |a - b| / |b| in Advanced LIGO's noise, with nothing optimised. It frees both. */
static double distance(Polarisations a, Polarisations b) {
    double error = 0;
    double power = 0;
    for (int k = b.band.bins[0]; k < b.bin_count; k++) {
        const double psd = XLALSimNoisePSDaLIGOZeroDetHighPower(1024. * k / b.bin_count);
        for (int p = 0; p < POLARISATIONS; p++) {
            error += pow(cabs(a.strain[p][k] - b.strain[p][k]), 2) / psd;
            power += pow(cabs(b.strain[p][k]), 2) / psd;
        }
    }
    polarisations_free(&a);
    polarisations_free(&b);
    return sqrt(error / power);
}

/* A distance of 3e-3 is a mismatch of 4.5e-6. */
static void assert_matches_lal(ModelSettings settings, Parameters parameters, double nyquist_hz) {
    const double found =
        distance(ours(&settings, &parameters), lals(&settings, &parameters, nyquist_hz));
    if (!(found < 3e-3)) {
        fail_msg("masses %g and %g: %g from LAL", parameters.mass_1, parameters.mass_2, found);
    }
}

static Parameters with_masses(Parameters parameters, double mass_1, double mass_2) {
    parameters.mass_1 = mass_1;
    parameters.mass_2 = mass_2;
    return parameters;
}

static Parameters aligned(double mass_1, double mass_2, double chi_1, double chi_2) {
    return (Parameters){mass_1,
                        mass_2,
                        fabs(chi_1),
                        fabs(chi_2),
                        chi_1 < 0 ? M_PI : 0,
                        chi_2 < 0 ? M_PI : 0,
                        .theta_jn = 1.2,
                        .phase = 2,
                        .luminosity_distance = 1};
}

static void aligned_spins_match_lal(void **state) {
    (void)state;
    const ModelSettings settings = settings_for("IMRPhenomTHM", 4);
    assert_matches_lal(settings, aligned(36, 18, 0.5, -0.3), 2048);
    assert_matches_lal(settings, aligned(40, 40, 0, 0), 2048);
    assert_matches_lal(settings, aligned(20, 50, 0.99, -0.99), 2048);
    assert_matches_lal(settings, aligned(190, 10, 0.99, 0.99), 2048);
    assert_matches_lal(settings_for("IMRPhenomTPHM", 4), aligned(100, 10, -0.99, 0), 2048);
}

static void signals_longer_than_the_segment_are_cut_as_in_lal(void **state) {
    (void)state;
    assert_matches_lal(settings_for("IMRPhenomTHM", 4), aligned(7, 3, 0.3, 0), 8192);
    /* Here the cut falls below the band, where the filter removes it. */
    assert_matches_lal(settings_for("IMRPhenomTHM", 4), aligned(380, 20, 0.3, 0), 1024);
}

static void precessing_spins_match_lal(void **state) {
    (void)state;
    ModelSettings settings = settings_for("IMRPhenomTPHM", 4);
    assert_matches_lal(settings, PRECESSING, 16384);
    assert_matches_lal(settings, with_masses(PRECESSING, 50, 120), 16384);
    settings.reference_frequency_hz = 10;
    assert_matches_lal(settings, with_masses(PRECESSING, 200, 200), 8192);
    settings.reference_frequency_hz = 35;
    Parameters retrograde = with_masses(PRECESSING, 140, 10);
    retrograde.tilt_1 = 2.6;
    assert_matches_lal(settings, retrograde, 16384);
}

static void spins_that_cancel_in_the_plane_do_not_precess(void **state) {
    (void)state;
    Parameters parameters = PRECESSING;
    parameters.a_2 = parameters.a_1;
    parameters.tilt_2 = parameters.tilt_1;
    parameters.phi_12 = M_PI;
    assert_matches_lal(settings_for("IMRPhenomTPHM", 4), parameters, 2048);
}

static void lal_tends_to_ours_as_its_step_shrinks(void **state) {
    (void)state;
    const ModelSettings settings = settings_for("IMRPhenomTPHM", 2);
    const double coarse =
        distance(ours(&settings, &PRECESSING), lals(&settings, &PRECESSING, 1024));
    const double fine = distance(ours(&settings, &PRECESSING), lals(&settings, &PRECESSING, 8192));
    assert_true(fine < coarse / 4);
}

static void mode_array_is_honoured(void **state) {
    (void)state;
    ModelSettings settings = settings_for("IMRPhenomTPHM", 4);
    add_mode_pair(&settings, 3, 3);
    add_mode_pair(&settings, 2, 2);
    assert_matches_lal(settings, with_masses(PRECESSING, 150, 40), 32768);
}

static void other_settings_are_left_to_lal(void **state) {
    (void)state;
    ModelSettings settings = settings_for("IMRPhenomTPHM", 4);
    add_argument(&settings, "PhenomXPrecVersion", 300);
    assert_true(PHENOM_TPHM.serves(&settings));
    settings.mode_count = 1;
    settings.modes[0] = (Mode){2, 2};
    assert_false(PHENOM_TPHM.serves(&settings));
    settings.mode_count = 0;
    settings.arguments[0].value = 223;
    assert_false(PHENOM_TPHM.serves(&settings));
}

static void harmonics_follow_the_phase(void **state) {
    (void)state;
    const ModelSettings settings = settings_for("IMRPhenomTPHM", 4);
    Polarisations signal = ours(&settings, &PRECESSING);
    for (int p = 0; p < POLARISATIONS; p++) {
        harmonics_sum(&signal.harmonics, signal.band.count, p, 1.9, 1,
                      signal.strain[p] + signal.band.bins[0]);
    }
    Parameters turned = PRECESSING;
    turned.phase += 1.9;
    assert_float_equal(distance(signal, ours(&settings, &turned)), 0, 1e-4);
}

static Parameters draw(Random *random) {
    const double total_mass = 10 * pow(40, random_uniform(random));
    const double q = fmin(1, 0.05 * pow(25, random_uniform(random)));
    Parameters p = with_masses(PRECESSING, total_mass / (1 + q), total_mass * q / (1 + q));
    /* These overshoot, so that some draws lie on each edge of the prior. */
    double *const spins[] = {&p.a_1, &p.a_2};
    double *const angles[] = {&p.tilt_1, &p.tilt_2, &p.theta_jn};
    for (int i = 0; i < 2; i++) {
        *spins[i] = fmax(0, fmin(1.3 * random_uniform(random) - 0.1, 0.99));
    }
    for (int i = 0; i < 3; i++) {
        *angles[i] = fmax(0, fmin(3.8 * random_uniform(random) - 0.3, M_PI));
    }
    p.phi_12 = 2 * M_PI * random_uniform(random);
    return p;
}

static void the_whole_prior_works_and_leaves_no_trace(void **state) {
    (void)state;
    ModelSettings settings = settings_for("IMRPhenomTPHM", 4);
    settings.reference_frequency_hz = 10;
    Model *model = trial_model(&settings);
    Polarisations signal = blank_for(&settings);
    Random random = {1};
    for (int i = 0; i < 600; i++) {
        const Parameters parameters = draw(&random);
        assert_true(model_polarisations(model, &parameters, &signal));
    }
    const Binary refused[] = {{.mass_1_msun = NAN, .mass_2_msun = 10},
                              {.mass_1_msun = 300, .mass_2_msun = 1},
                              {.mass_1_msun = 30, .mass_2_msun = 30, .spin_1 = {0.8, 0.8}},
                              {.mass_1_msun = 3e4, .mass_2_msun = 3e4}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        assert_false(model->kind->solve(model->workspace, &refused[i]));
    }
    assert_true(model_polarisations(model, &PRECESSING, &signal));
    assert_true(distance(signal, ours(&settings, &PRECESSING)) == 0);
    model_free(model);
}

static void threads_change_nothing(void **state) {
    (void)state;
    const ModelSettings settings = trial_settings("IMRPhenomTPHM");
    assert_independent_of_threads_and_history(&settings, 60);
}

static void the_waveform_is_continuous_in_the_masses(void **state) {
    (void)state;
    const ModelSettings settings = settings_for("IMRPhenomTPHM", 2);
    Model *model = trial_model(&settings);
    Random random = {2};
    for (int i = 0; i < 300; i++) {
        Parameters parameters = with_masses(PRECESSING, 30 + 40 * random_uniform(&random), 30);
        parameters.mass_2 = i % 10 ? parameters.mass_2 : parameters.mass_1;
        parameters.tilt_1 = M_PI * random_uniform(&random);
        Polarisations signals[2] = {blank_for(&settings), blank_for(&settings)};
        assert_true(model_polarisations(model, &parameters, &signals[0]));
        parameters.mass_1 *= 1 + 3e-15;
        assert_true(model_polarisations(model, &parameters, &signals[1]));
        assert_true(distance(signals[0], signals[1]) < 1e-3);
    }
    model_free(model);
}

static void a_bin_depends_on_neither_the_others_nor_the_band(void **state) {
    (void)state;
    ModelSettings settings = settings_for("IMRPhenomTPHM", 4);
    Polarisations whole = ours(&settings, &PRECESSING);
    settings.maximum_frequency_hz = 80;
    Model *model = trial_model(&settings);
    const int bins[] = {79, 80, 171, 320, 321};
    Harmonics few = harmonics_create(5);
    assert_true(model_harmonics(model, &PRECESSING, (Frequencies){5, bins}, &few));
    double complex strain[5];
    harmonics_sum(&few, 5, CROSS, 0, 1, strain);
    assert_true(strain[0] == 0 && strain[4] == 0);
    for (int k = 1; k < 4; k++) {
        assert_true(cabs(strain[k] / whole.strain[CROSS][bins[k]] - 1) < 1e-6);
    }
    harmonics_free(&few);
    model_free(model);
    polarisations_free(&whole);
}

/* LAL's IMRPhenomTPHM reads pi squared from a table that only the IMRPhenomX models fill in. */
static int fill_lals_powers_of_pi(void **state) {
    (void)state;
    COMPLEX16FrequencySeries *strain = NULL;
    const int status = XLALSimIMRPhenomXASGenerateFD(&strain, 40 * LAL_MSUN_SI, 30 * LAL_MSUN_SI, 0,
                                                     0, 1e6 * LAL_PC_SI, 20, 100, 1, 0, 20, NULL);
    XLALDestroyCOMPLEX16FrequencySeries(strain);
    return status;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aligned_spins_match_lal),
        cmocka_unit_test(signals_longer_than_the_segment_are_cut_as_in_lal),
        cmocka_unit_test(precessing_spins_match_lal),
        cmocka_unit_test(spins_that_cancel_in_the_plane_do_not_precess),
        cmocka_unit_test(lal_tends_to_ours_as_its_step_shrinks),
        cmocka_unit_test(mode_array_is_honoured),
        cmocka_unit_test(other_settings_are_left_to_lal),
        cmocka_unit_test(harmonics_follow_the_phase),
        cmocka_unit_test(the_whole_prior_works_and_leaves_no_trace),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(the_waveform_is_continuous_in_the_masses),
        cmocka_unit_test(a_bin_depends_on_neither_the_others_nor_the_band),
    };
    return cmocka_run_group_tests(tests, fill_lals_powers_of_pi, NULL);
}
