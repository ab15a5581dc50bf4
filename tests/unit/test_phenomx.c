#include <gsl/gsl_sort_double.h>

#include "model/lal_approximant.h"
#include "model_trials.h"

/* As a share of the signal's norm. At SNR 40 they move ln L by about 0.006 and 0.1. */
static const double MEDIAN_DISTANCE = 1.5e-4;
static const double WORST_DISTANCE = 3e-3;

enum { MAX_TRIALS = 64 };

typedef struct {
    int count;
    double lightest_msun, heaviest_msun, least_mass_ratio;
    void (*adjust)(Parameters *parameters);
    bool keeps_phase; /* to compare without turning the harmonics */
} Trials;

static Model *lal_without_interpolation(ModelSettings settings) {
    /* LAL's own IMRPhenomXP is unsound. It is this model. */
    if (g_str_equal(settings.name, "IMRPhenomXP")) {
        g_strlcpy(settings.name, "IMRPhenomXPHM", sizeof settings.name);
        add_mode_pair(&settings, 2, 2);
    }
    add_argument(&settings, "PhenomXHMThresholdMband", 0);
    add_argument(&settings, "PhenomXPHMThresholdMband", 0);
    add_argument(&settings, "PhenomXPNRInterpTolerance", 1e-4);
    ChorusError error;
    Model *model = model_create_as(&LAL_PRECESSING, &settings, &error);
    assert_non_null(model);
    return model;
}

/* In increasing order. */
static void measure_distances(ModelSettings settings, Trials trials, double *distances) {
    settings.at_own_phase = trials.keeps_phase;
    Model *ours = trial_model(&settings);
    Model *lals = lal_without_interpolation(settings);
    assert_true(ours->kind->separates_phase);
    g_autofree Spectrum *spectra = g_new(Spectrum, 2);
    Random random = {11};
    for (int i = 0; i < trials.count; i++) {
        const double total_msun =
            trials.lightest_msun *
            pow(trials.heaviest_msun / trials.lightest_msun, random_uniform(&random));
        Parameters parameters = random_binary(&random, total_msun, trials.least_mass_ratio);
        if (trials.adjust) {
            trials.adjust(&parameters);
        }
        const int stride = i % 2 ? 1 : 7;
        assert_true(
            trial_spectrum(ours, parameters, stride, trials.keeps_phase ? 0 : 1.1, &spectra[0]));
        assert_true(trial_spectrum(lals, parameters, 1, 0, &spectra[1]));
        distances[i] = spectra_distance(&spectra[0], stride, &spectra[1]);
        assert_true(isfinite(distances[i]));
    }
    gsl_sort(distances, 1, trials.count);
    model_free(ours);
    model_free(lals);
}

static void assert_matches_lal(ModelSettings settings, Trials trials) {
    double distances[MAX_TRIALS];
    measure_distances(settings, trials, distances);
    const double median = distances[trials.count / 2];
    const double worst = distances[trials.count - 1];
    if (median > MEDIAN_DISTANCE || worst > WORST_DISTANCE) {
        fail_msg("%s: median %.1e, worst %.1e", settings.name, median, worst);
    }
}

static void closed_form_angles_match_lal_over_the_prior(void **state) {
    (void)state;
    assert_matches_lal(trial_settings("IMRPhenomXPHM"), (Trials){60, 10, 400, 0.05, NULL, false});
    assert_matches_lal(trial_settings("IMRPhenomXP"), (Trials){20, 10, 400, 0.05, NULL, false});
}

static void spin_taylor_angles_match_lal_over_the_prior(void **state) {
    (void)state;
    assert_matches_lal(trial_settings("IMRPhenomXPHMST"), (Trials){60, 20, 400, 0.05, NULL, true});
    assert_matches_lal(trial_settings("IMRPhenomXPHMST"), (Trials){3, 10, 11, 0.2, NULL, true});
}

static void tuned_angles_and_asymmetry_match_lal_over_the_prior(void **state) {
    (void)state;
    assert_matches_lal(trial_settings("IMRPhenomXO4a"), (Trials){60, 15, 400, 0.05, NULL, false});
}

/* LAL's last sample of the orbit changes with the phase at a few binaries in a hundred. */
static void spin_taylor_harmonics_match_lal_at_other_phases(void **state) {
    (void)state;
    double distances[MAX_TRIALS];
    measure_distances(trial_settings("IMRPhenomXPHMST"), (Trials){60, 40, 200, 0.2, NULL, false},
                      distances);
    assert_true(distances[30] < MEDIAN_DISTANCE && distances[56] < WORST_DISTANCE);
}

/* Without the (3,2) mode, whose finite differences in LAL turn rounding into errors of 1e-4. */
static void harmonics_follow_the_phase_at_every_binary(void **state) {
    (void)state;
    ModelSettings settings = trial_settings("IMRPhenomXPHMST");
    add_mode_pair(&settings, 2, 1);
    add_mode_pair(&settings, 2, 2);
    add_mode_pair(&settings, 3, 3);
    add_mode_pair(&settings, 4, 4);
    Model *model = trial_model(&settings);
    g_autofree Spectrum *spectra = g_new(Spectrum, 2);
    Random random = {3};
    for (int i = 0; i < 300; i++) {
        const Parameters parameters = random_binary(&random, 60, 0.2);
        assert_true(trial_spectrum(model, parameters, 1, 0, &spectra[0]));
        assert_true(trial_spectrum(model, parameters, 1, 0.4 + i, &spectra[1]));
        assert_true(spectra_distance(&spectra[0], 1, &spectra[1]) < 1e-5);
    }
    model_free(model);
}

static void aligned_models_match_lal(void **state) {
    (void)state;
    const Trials trials = {30, 10, 400, 0.05, align_spins, false};
    assert_matches_lal(trial_settings("IMRPhenomXHM"), trials);
    assert_matches_lal(trial_settings("IMRPhenomXAS"), trials);
}

/* Mass ratios beyond 1/40 and 1/70 bring other formulas of the older release. The worst distance is
 * that of the finite differences of LAL's (3,2) mode. */
static void every_formula_of_both_releases_is_lals(void **state) {
    (void)state;
    for (int release = 122019; release <= 122022; release += 3) {
        ModelSettings settings = trial_settings("IMRPhenomXHM");
        add_argument(&settings, "PhenomXHMReleaseVersion", release);
        double distances[MAX_TRIALS];
        measure_distances(settings, (Trials){MAX_TRIALS, 30, 400, 0.004, align_spins, false},
                          distances);
        assert_true(distances[MAX_TRIALS / 2] < 1e-6 && distances[MAX_TRIALS - 1] < 3e-4);
    }
}

static void without_spins(Parameters *p) {
    p->a_1 = p->a_2 = 0;
}

static void with_tiny_spins(Parameters *p) {
    p->a_1 *= 1e-4;
    p->a_2 *= 1e-4;
}

static void with_one_spin(Parameters *p) {
    p->a_2 = 0;
}

static void with_equal_masses(Parameters *p) {
    p->mass_2 = p->mass_1;
}

static void with_equal_bodies(Parameters *p) {
    with_equal_masses(p);
    without_spins(p);
}

static void lighter_first(Parameters *p) {
    const double heavier = p->mass_1;
    p->mass_1 = p->mass_2;
    p->mass_2 = heavier;
}

static void along_j(Parameters *p) {
    p->theta_jn = p->theta_jn < M_PI_2 ? 0 : M_PI;
}

static void special_binaries_match_lal(void **state) {
    (void)state;
    void (*const adjustments[])(Parameters *) = {
        align_spins,       without_spins,     with_tiny_spins, with_one_spin,
        with_equal_masses, with_equal_bodies, lighter_first,   along_j};
    for (size_t i = 0; i < G_N_ELEMENTS(adjustments); i++) {
        const Trials trials = {9, 50, 250, 0.05, adjustments[i], true};
        assert_matches_lal(trial_settings("IMRPhenomXPHM"), trials);
        assert_matches_lal(trial_settings("IMRPhenomXO4a"), trials);
        assert_matches_lal(trial_settings("IMRPhenomXPHMST"), trials);
    }
}

static void settings_are_honoured(void **state) {
    (void)state;
    const Trials trials = {11, 50, 250, 0.1, NULL, true};
    const ModelArgument arguments[] = {{"PhenomXPFinalSpinMod", 4},
                                       {"PhenomXPrecVersion", 102},
                                       {"PhenomXHMReleaseVersion", 122019}};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        ModelSettings settings = trial_settings("IMRPhenomXPHMST");
        add_argument(&settings, arguments[i].name, arguments[i].value);
        assert_matches_lal(settings, trials);
    }
    for (int reference_hz = 10; reference_hz <= 50; reference_hz += 40) {
        ModelSettings settings = trial_settings("IMRPhenomXPHMST");
        settings.reference_frequency_hz = reference_hz;
        assert_matches_lal(settings, trials);
    }
    ModelSettings settings = trial_settings("IMRPhenomXPHMST");
    add_mode_pair(&settings, 2, 2);
    add_mode_pair(&settings, 3, 3);
    assert_matches_lal(settings, trials);
}

static void other_settings_fall_through_to_lal(void **state) {
    (void)state;
    ModelSettings settings[] = {trial_settings("IMRPhenomXPHMST"), trial_settings("IMRPhenomXPHM"),
                                trial_settings("IMRPhenomXHM"), trial_settings("IMRPhenomXO4a")};
    settings[3].is_injected = true;
    add_argument(&settings[0], "PhenomXPrecVersion", 310);
    add_argument(&settings[1], "PhenomXPConvention", 0);
    settings[2].modes[settings[2].mode_count++] = (Mode){2, -2};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        Model *model = trial_model(&settings[i]);
        assert_false(model->kind->separates_phase);
        model_free(model);
    }
}

static void fails_cleanly_outside_its_domain(void **state) {
    (void)state;
    const ModelSettings settings = trial_settings("IMRPhenomXPHMST");
    Model *model = trial_model(&settings);
    const Binary binaries[] = {{30, 20, {1.1, 0, 0}, {0}}, {30, 0.01, {0}, {0}},
                               {30, -1, {0}, {0}},         {NAN, 20, {0}, {0}},
                               {30, 20, {NAN, 0, 0}, {0}}, {4000, 3000, {0.3, 0, 0}, {0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++) {
        assert_false(model->kind->solve(model->workspace, &binaries[i]));
    }
    model_free(model);
}

static void is_independent_of_threads_and_history(void **state) {
    (void)state;
    const ModelSettings settings = trial_settings("IMRPhenomXPHMST");
    assert_independent_of_threads_and_history(&settings, 200);
    const ModelSettings tuned = trial_settings("IMRPhenomXO4a");
    assert_independent_of_threads_and_history(&tuned, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_form_angles_match_lal_over_the_prior),
        cmocka_unit_test(spin_taylor_angles_match_lal_over_the_prior),
        cmocka_unit_test(spin_taylor_harmonics_match_lal_at_other_phases),
        cmocka_unit_test(tuned_angles_and_asymmetry_match_lal_over_the_prior),
        cmocka_unit_test(harmonics_follow_the_phase_at_every_binary),
        cmocka_unit_test(aligned_models_match_lal),
        cmocka_unit_test(every_formula_of_both_releases_is_lals),
        cmocka_unit_test(special_binaries_match_lal),
        cmocka_unit_test(settings_are_honoured),
        cmocka_unit_test(other_settings_fall_through_to_lal),
        cmocka_unit_test(fails_cleanly_outside_its_domain),
        cmocka_unit_test(is_independent_of_threads_and_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
