/* SEOBNRv5PHM behind the interface of models. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "base/random.h"
#include "base/vector3.h"
#include "model_trials.h"

/* Those of the table: 20 to 220 Hz. */
enum { BINS = 8 };
static const int BIN_LIST[BINS] = {160, 192, 240, 320, 480, 720, 1120, 1760};
static const View VIEW = {.iota = 1.1, .phi_ref = 0.7};
static const ModelSettings SETTINGS = {.name = "SEOBNRv5PHM",
                                       .duration_s = 8,
                                       .start_frequency_hz = 20,
                                       .maximum_frequency_hz = 2048,
                                       .reference_frequency_hz = 20};
static const Binary PRECESSING = {36, 18, {0.5, -0.6, 0.1}, {-0.3, 0.7, 0.2}};

typedef struct {
    bool made;
    double complex at[POLARISATIONS][BINS];
} Strain;

static Strain strain_of(Model *model, Binary binary, View view, double further_phase) {
    Harmonics harmonics = harmonics_create(BINS);
    Strain strain = {.made = model->kind->solve(model->workspace, &binary) &&
                             model->kind->observe(model->workspace, view,
                                                  (Frequencies){BINS, BIN_LIST}, &harmonics)};
    for (int p = 0; strain.made && p < POLARISATIONS; p++) {
        harmonics_sum(&harmonics, BINS, p, further_phase, 1, strain.at[p]);
    }
    harmonics_free(&harmonics);
    return strain;
}

static Strain strain_with(ModelSettings settings, Binary binary) {
    Model *model = trial_model(&settings);
    const Strain strain = strain_of(model, binary, VIEW, 0);
    model_free(model);
    return strain;
}

/* Relative, with the bins weighted to about the same size. */
static double distance(Strain a, Strain b) {
    assert_true(a.made && b.made);
    double difference = 0;
    double size = 0;
    for (int p = 0; p < POLARISATIONS; p++) {
        for (int k = 0; k < BINS; k++) {
            difference += pow(BIN_LIST[k] * cabs(a.at[p][k] - b.at[p][k]), 2);
            size += pow(BIN_LIST[k] * cabs(a.at[p][k]), 2);
        }
    }
    return sqrt(difference / size);
}

static Vector3 random_spin(Random *random, double largest) {
    Vector3 direction;
    direction.x = random_normal(random);
    direction.y = random_normal(random);
    direction.z = random_normal(random);
    return vector3_scale(largest * cbrt(random_uniform(random)) / vector3_length(direction),
                         direction);
}

static Binary any_binary(Random *random, double highest_mass_ratio, double largest_spin) {
    const double total = 20 * pow(10, random_uniform(random));
    const double ratio = pow(highest_mass_ratio, 2 * random_uniform(random) - 1);
    Binary binary = {.mass_1_msun = total / (1 + ratio),
                     .mass_2_msun = total * ratio / (1 + ratio)};
    vector3_store(random_spin(random, largest_spin), binary.spin_1);
    vector3_store(random_spin(random, largest_spin), binary.spin_2);
    return binary;
}

static Binary with_spins_turned(Binary binary, double angle) {
    double *const spins[2] = {binary.spin_1, binary.spin_2};
    for (int body = 0; body < 2; body++) {
        const double complex turned = (spins[body][0] + I * spins[body][1]) * cexp(I * angle);
        spins[body][0] = creal(turned);
        spins[body][1] = cimag(turned);
    }
    return binary;
}

static void polarisations_are_pyseobnrs(void **state) {
    (void)state;
    g_autoptr(GKeyFile) table = g_key_file_new();
    assert_true(g_key_file_load_from_file(table, "unit/data/seobnr.ini", G_KEY_FILE_NONE, NULL));
    g_auto(GStrv) names = g_key_file_get_groups(table, NULL);
    assert_non_null(*names);
    for (char **name = names; *name; name++) {
        gsize count = 0;
        g_autofree double *x = g_key_file_get_double_list(table, *name, "binary", &count, NULL);
        Strain wanted = {.made = true};
        for (int p = 0; p < POLARISATIONS; p++) {
            g_autofree double *values =
                g_key_file_get_double_list(table, *name, p ? "cross" : "plus", &count, NULL);
            memcpy(wanted.at[p], values, sizeof wanted.at[p]);
        }
        ModelSettings settings = SETTINGS;
        settings.reference_frequency_hz = x[8];
        settings.arguments[settings.argument_count++] = (ModelArgument){"lmax", 5};
        const Binary binary = {x[0], x[1], {x[2], x[3], x[4]}, {x[5], x[6], x[7]}};
        assert_true(distance(wanted, strain_with(settings, binary)) < 1e-2);
    }
}

static void harmonics_follow_the_phase(void **state) {
    (void)state;
    Model *model = trial_model(&SETTINGS);
    Random random = {1};
    for (int i = 0; i < 20; i++) {
        const Binary binary = any_binary(&random, 8, 0.99);
        const double phase = 2 * M_PI * random_uniform(&random);
        const View moved = {VIEW.iota, VIEW.phi_ref + phase};
        assert_true(distance(strain_of(model, binary, VIEW, phase),
                             strain_of(model, with_spins_turned(binary, -phase), moved, 0)) < 1e-2);
    }
    model_free(model);
}

static void either_body_may_be_the_heavier(void **state) {
    (void)state;
    Model *model = trial_model(&SETTINGS);
    const Binary exchanged = {18, 36, {0.3, -0.7, 0.2}, {-0.5, 0.6, 0.1}};
    assert_true(distance(strain_of(model, PRECESSING, VIEW, 0),
                         strain_of(model, exchanged, (View){VIEW.iota, VIEW.phi_ref + M_PI}, 0)) <
                1e-5);
    model_free(model);
}

static void equal_masses_and_aligned_spins_are_limits(void **state) {
    (void)state;
    const Binary unequal_spins = {30, 30, {0, 0, 0.7}, {0, 0, -0.4}};
    Binary nearby = unequal_spins;
    nearby.mass_2_msun -= 1e-5;
    nearby.spin_1[0] = 1e-7;
    assert_true(distance(strain_with(SETTINGS, unequal_spins), strain_with(SETTINGS, nearby)) <
                1e-3);
}

static void twins_look_the_same_after_half_an_orbit(void **state) {
    (void)state;
    Model *model = trial_model(&SETTINGS);
    const Binary twins = {30, 30, {0, 0, 0.4}, {0, 0, 0.4}};
    assert_true(distance(strain_of(model, twins, VIEW, 0), strain_of(model, twins, VIEW, M_PI)) <
                1e-6);
    model_free(model);
}

static void whole_range_is_finite_and_leaves_no_trace(void **state) {
    (void)state;
    Model *model = trial_model(&SETTINGS);
    const Strain first = strain_of(model, PRECESSING, VIEW, 0);
    Random random = {2};
    for (int i = 0; i < 300; i++) {
        const Strain strain = strain_of(model, any_binary(&random, 100, 1), VIEW, 0);
        assert_true(distance(strain, strain) == 0);
    }
    assert_true(distance(first, strain_of(model, PRECESSING, VIEW, 0)) == 0);
    model_free(model);
}

static void outside_its_range_it_fails(void **state) {
    (void)state;
    const Binary outside[] = {
        {101, 1, {0}, {0}},
        {1, 101, {0}, {0}},
        {30, 20, {0.8, 0.8, 0}, {0}},
        {30, 20, {0}, {0, 0, NAN}},
        {0, 0, {0}, {0}},
        {-30, -20, {0}, {0}},
        {NAN, 20, {0}, {0}},
        {INFINITY, INFINITY, {0}, {0}},
        {1e-3, 1e-3, {0.5, 0, 0}, {0}}, /* it would last for years */
        {1e-300, 1e-300, {0}, {0}},
        {600, 600, {0.5, 0, 0}, {0}}, /* it has merged before the reference frequency */
        {1e9, 1e9, {0}, {0}},
        {1e300, 1e300, {0}, {0}},
    };
    Model *model = trial_model(&SETTINGS);
    const Strain first = strain_of(model, PRECESSING, VIEW, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++) {
        assert_false(strain_of(model, outside[i], VIEW, 0).made);
        assert_true(distance(first, strain_of(model, PRECESSING, VIEW, 0)) == 0);
    }
    model_free(model);
}

static ModelSettings with_modes(Mode first, Mode second) {
    ModelSettings settings = SETTINGS;
    settings.mode_count = 2;
    settings.modes[0] = first;
    settings.modes[1] = second;
    return settings;
}

static ModelSettings with_argument(ModelSettings settings, ModelArgument argument) {
    settings.arguments[settings.argument_count++] = argument;
    return settings;
}

static void options_choose_the_modes(void **state) {
    (void)state;
    const Strain usual = strain_with(SETTINGS, PRECESSING);
    const Strain quadrupole = strain_with(with_modes((Mode){2, -1}, (Mode){2, 2}), PRECESSING);
    const ModelSettings up_to_2 = with_argument(SETTINGS, (ModelArgument){"lmax", 2});
    const ModelSettings unchecked = with_argument(SETTINGS, (ModelArgument){"lmax_nyquist", 1});
    assert_true(distance(usual, quadrupole) > 0.05);
    assert_true(distance(quadrupole, strain_with(up_to_2, PRECESSING)) == 0);
    assert_true(distance(usual, strain_with(unchecked, PRECESSING)) == 0);
}

static void unsupported_options_are_refused_by_name(void **state) {
    (void)state;
    assert_refused(with_modes((Mode){2, 2}, (Mode){3, 1}), "no mode (3,1)");
    assert_refused(with_modes((Mode){3, 3}, (Mode){4, 4}), "needs the mode (2,2)");
    assert_refused(
        with_argument(with_modes((Mode){2, 2}, (Mode){2, 1}), (ModelArgument){"lmax", 3}),
        "disagree on (3,3)");
    const ModelArgument refused[] = {
        {"enable_antisymmetric_modes", 1}, {"postadiabatic", 0}, {"lmax", 6}, {"tol_PA", 1e-9}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        assert_refused(with_argument(SETTINGS, refused[i]), refused[i].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polarisations_are_pyseobnrs),
        cmocka_unit_test(harmonics_follow_the_phase),
        cmocka_unit_test(either_body_may_be_the_heavier),
        cmocka_unit_test(equal_masses_and_aligned_spins_are_limits),
        cmocka_unit_test(twins_look_the_same_after_half_an_orbit),
        cmocka_unit_test(whole_range_is_finite_and_leaves_no_trace),
        cmocka_unit_test(outside_its_range_it_fails),
        cmocka_unit_test(options_choose_the_modes),
        cmocka_unit_test(unsupported_options_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
