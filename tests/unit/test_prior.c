#include <glib.h>
#include <lal/LALCosmologyCalculator.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "io/prior/json.h"
#include "io/prior/reader.h"

static Prior *read_prior(const char *dictionary, ChorusError *error) {
    return prior_read(&(PriorSettings){.dictionary = dictionary, .delta_t_s = 0.2}, error);
}

static const struct {
    Quantity quantity;
    const char *dictionary;
} LAWS[] = {
    {A_1, "{a_1: Uniform(0.1, 0.8)}"},
    {A_1, "{a_1: TruncatedGaussian(mu=0, sigma=0.05, minimum=0.5, maximum=1)}"},
    {A_1, "{a_1: TruncatedNormal(0.9, 0.3, 0, 0.7)}"},
    {RA, "{ra: Gaussian(mu=1, sigma=0.1)}"},
    {DEC, "{dec: Cosine(minimum=-1, maximum=0.2)}"},
    {TILT_1, "{tilt_1: Sine(minimum=0, maximum=3.1416)}"},
    {CHIRP_MASS, "{chirp_mass: LogUniform(26, 60)}"},
    {CHIRP_MASS, "{chirp_mass: PowerLaw(alpha=-2.3, minimum=26, maximum=inf)}"},
    {MASS_RATIO, "{mass_ratio: UniformInComponentsMassRatio(0.02, 1)}"},
    {CHI_1, "{chi_1: AlignedSpin(a_prior=Uniform(0, 0.99))}"},
    {CHI_1, "{chi_1: AlignedSpin(a_prior=PowerLaw(2, 0, 0.8), z_prior=Uniform(-0.5, 1))}"},
    {LUMINOSITY_DISTANCE, "{luminosity_distance: UniformSourceFrame(0, 20000)}"},
    {LUMINOSITY_DISTANCE, "{luminosity_distance: UniformComovingVolume(100, 5000)}"},
};

static void density_cdf_and_quantile_agree(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(LAWS); i++) {
        Prior *prior = read_prior(LAWS[i].dictionary, &(ChorusError){0});
        assert_non_null(prior);
        const Distribution *law = prior_distribution(prior, LAWS[i].quantity);
        for (int step = 0; step < 100; step++) {
            const double probability = (step + 0.5) / 100;
            const double value = distribution_quantile(law, probability);
            const double width = distribution_quantile(law, probability + 1e-6) -
                                 distribution_quantile(law, probability - 1e-6);
            assert_double_equal(distribution_cdf(law, value), probability, 1e-10);
            assert_double_equal(distribution_density(law, value) * width / 2e-6, 1, 1e-5);
        }
        assert_double_equal(distribution_density(law, distribution_minimum(law) - 1), 0, 0);
        prior_free(prior);
    }
}

static void an_aligned_spin_has_the_logarithmic_density(void **state) {
    (void)state;
    Prior *prior = read_prior("{chi_1: AlignedSpin(Uniform(0, 0.8)), chi_2: 0}", &(ChorusError){0});
    for (int i = -7; i < 7; i++) {
        const double chi = 0.1 * i + 0.003;
        assert_double_equal(distribution_density(prior_distribution(prior, CHI_1), chi),
                            -log(fabs(chi) / 0.8) / 1.6, 1e-4);
    }
    assert_true(distribution_is_fixed(prior_distribution(prior, PHI_JL)));
    assert_null(prior_distribution(prior, A_1));
    prior_free(prior);
}

static void distances_are_lals(void **state) {
    (void)state;
    const double dark_energies[] = {0.6935, 0.5, 0.9};
    for (size_t i = 0; i < G_N_ELEMENTS(dark_energies); i++) {
        const Universe universe = {
            .hubble_km_s_mpc = 67.9, .matter = 0.3065, .dark_energy = dark_energies[i]};
        Cosmology *ours = cosmology_create(&universe, &(ChorusError){0});
        LALCosmologicalParameters *lals =
            XLALCreateCosmologicalParameters(0.679, 0.3065, dark_energies[i], -1, 0, 0);
        for (int step = 0; step < 12; step++) {
            const double redshift = 1e-4 * pow(3, step);
            const double distance = XLALLuminosityDistance(lals, redshift);
            assert_double_equal(cosmology_luminosity_distance_mpc(ours, redshift) / distance, 1,
                                1e-6);
            assert_double_equal(cosmology_redshift(ours, distance) / redshift, 1, 1e-6);
        }
        XLALDestroyCosmologicalParameters(lals);
        cosmology_free(ours);
    }
}

static void a_cosmology_is_read_as_astropy_prints_it(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {
        "'planck15'",
        "FlatLambdaCDM(name=\"Planck15\", H0=67.74 km / (Mpc s), Om0=0.3075, Tcmb0=2.7255 K, "
        "Neff=3.046, m_nu=[0. 0. 0.06] eV, Ob0=0.0486)",
        "FlatLambdaCDM(H0=<Quantity 67.74 km / (Mpc s)>, Om0=0.3075, Tcmb0=<Quantity 2.7255 K>, "
        "Neff=3.046, m_nu=<Quantity [0.  , 0.  , 0.06] eV>)",
        "FlatLambdaCDM(H0=67.74km/(Mpcs),Om0=0.3075,Tcmb0=2.7255K,Neff=3.046,m_nu=[0.0.0.06]eV)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        g_autofree char *text = g_strdup_printf(
            "{luminosity_distance=UniformSourceFrame(10, 1e4, cosmology=%s)}", SPELLINGS[i]);
        Prior *prior = read_prior(text, &(ChorusError){0});
        assert_non_null(prior);
        /* astropy's Planck15.luminosity_distance(1) */
        assert_double_equal(cosmology_luminosity_distance_mpc(prior_cosmology(prior), 1), 6791.8106,
                            2e-3);
        prior_free(prior);
    }
}

static void constraints_renormalise(void **state) {
    (void)state;
    Prior *prior = read_prior("{mass_1: Uniform(10, 50), mass_2: Uniform(10, 50), "
                              "mass_ratio: Constraint(0.5, 1)}",
                              &(ChorusError){0});
    assert_double_equal(exp(prior_log_allowed_share(prior)), (800.0 - 225) / 1600, 5e-4);
    Random random = {1};
    for (int i = 0; i < 100; i++) {
        Parameters parameters = prior_draw(prior, &random);
        assert_true(isfinite(prior_log_density(prior, &parameters)));
        parameters.mass_2 = parameters.mass_1 * 1.01;
        assert_true(isinf(prior_log_density(prior, &parameters)));
    }
    prior_free(prior);
}

static void a_prior_reads_back_from_its_text(void **state) {
    (void)state;
    Prior *usual = read_prior("{}", &(ChorusError){0});
    for (size_t i = 0; i < G_N_ELEMENTS(LAWS); i++) {
        Prior *prior = read_prior(LAWS[i].dictionary, &(ChorusError){0});
        g_autofree char *text = prior_as_text(prior);
        Prior *again = read_prior(text, &(ChorusError){0});
        g_autofree char *text_again = prior_as_text(again);
        assert_string_equal(text, text_again);
        assert_int_equal(prior_difference(prior, again), QUANTITY_COUNT);
        assert_true((prior_difference(prior, usual) == QUANTITY_COUNT) ==
                    (LAWS[i].quantity == TILT_1));
        prior_free(prior);
        prior_free(again);
    }
    prior_free(usual);
}

static void a_named_prior_is_bilby_pipes(void **state) {
    (void)state;
    Prior *prior = prior_read(&(PriorSettings){.file = "4s", .trigger_time = 100, .delta_t_s = 0.4},
                              &(ChorusError){0});
    assert_double_equal(distribution_minimum(prior_distribution(prior, CHIRP_MASS)), 12.299703, 0);
    assert_double_equal(distribution_maximum(prior_distribution(prior, A_2)), 0.88, 0);
    assert_double_equal(distribution_minimum(prior_distribution(prior, GEOCENT_TIME)), 99.8, 1e-12);
    assert_double_equal(prior_constraint(prior, MASS_1)->maximum, 1000, 0);
    assert_false(prior_is_default(prior, DEC));
    prior_free(prior);
}

static void bad_priors_are_refused_by_name(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{a_1: Uniform(0.5, 0.5)}", "a_1: the range is empty"},
        {"{a_1: Uniform(0, 1.2)}", "outside the physical range"},
        {"{a_1: Gaussian(0.5, 0.3)}", "outside the physical range"},
        {"{a_1: Beta(1, 2)}", "`Beta` is neither"},
        {"{a_1: Uniform(minimum=0, maxium=1)}", "no argument maxium"},
        {"{a_1: Uniform(0)}", "needs a number for maximum"},
        {"{tilt_1: Sine(-1, 1)}", "holds only between"},
        {"{chirp_mas: Uniform(1, 2)}", "the nearest is chirp_mass"},
        {"{chirp_mass: LogUniform(0, 30)}", "cannot be normalised"},
        {"{mass_ratio: UniformInComponentsMassRatio(0, 1)}", "cannot be normalised"},
        {"{luminosity_distance: 0}", "must be positive"},
        {"{luminosity_distance: UniformSourceFrame(1, 9, cosmology='Planck99')}", "Planck99"},
        {"{luminosity_distance: UniformSourceFrame(1, inf)}", "cannot be normalised"},
        {"{redshift: Uniform(0, 1)}", "redshift: a prior on this quantity is not supported"},
        {"{mass_1_source: Constraint(5, 50)}", "mass_1_source: a Constraint that involves"},
        {"{mass_1: Uniform(5, 50)}", "under-determines the binary with mass_1"},
        {"{mass_1: 30, mass_2: 20, chirp_mass: Uniform(5, 50)}", "over-determines"},
        {"{theta_jn: Sine(), cos_theta_jn: Uniform(-1, 1)}", "over-determines"},
        {"{chi_1: 0.1, a_1: 0.2}", "over-determines"},
        {"{mass_2: Constraint(200, 300)}", "leave nothing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        ChorusError error = {0};
        assert_null(read_prior(CASES[i][0], &error));
        assert_int_equal(error.status, CHORUS_BAD_INPUT);
        if (!strstr(error.message, CASES[i][1])) {
            fail_msg("%s gave: %s", CASES[i][0], error.message);
        }
    }
}

static void equivalent_quantities_give_the_same_binary(void **state) {
    (void)state;
    /* Each stands in for the masses, the spins and the inclination. */
#define SPHERICAL A_1, A_2, COS_TILT_1, TILT_2, PHI_12, PHI_JL, COS_THETA_JN
    static const Quantity SETS[][9] = {
        {CHIRP_MASS, MASS_RATIO, SPHERICAL},
        {TOTAL_MASS, SYMMETRIC_MASS_RATIO, SPHERICAL},
        {CHIRP_MASS, TOTAL_MASS, SPHERICAL},
        {CHIRP_MASS, MASS_1, SPHERICAL},
        {CHIRP_MASS, MASS_2, SPHERICAL},
        {MASS_2, MASS_RATIO, SPHERICAL},
        {MASS_1_SOURCE, TOTAL_MASS_SOURCE, SPHERICAL},
        {MASS_1, MASS_2, SPIN_1X, SPIN_1Y, SPIN_1Z, SPIN_2X, SPIN_2Y, SPIN_2Z, IOTA},
        {MASS_1, MASS_2, CHI_1, CHI_1_IN_PLANE, CHI_2, A_2, PHI_12, PHI_JL, THETA_JN},
    };
    Prior *prior = read_prior("{}", &(ChorusError){0});
    Random random = {2};
    for (size_t i = 0; i < 50 * G_N_ELEMENTS(SETS); i++) {
        const Parameters drawn = prior_draw(prior, &random);
        const Point all = point_from_parameters(&drawn, 10, prior_cosmology(prior));
        Point some = point_unknown();
        for (size_t j = 0; j < G_N_ELEMENTS(SETS[0]); j++) {
            const Quantity quantity = SETS[i % G_N_ELEMENTS(SETS)][j];
            some.value[quantity] = all.value[quantity];
        }
        some.value[PHASE] = drawn.phase;
        some.value[REDSHIFT] = all.value[REDSHIFT];
        const Parameters found = parameters_from_point(&some, 10);
        for (Quantity quantity = 0; quantity <= PHASE; quantity++) {
            assert_double_equal(quantity_value(quantity, &found), all.value[quantity], 1e-6);
        }
    }
    prior_free(prior);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(density_cdf_and_quantile_agree),
        cmocka_unit_test(an_aligned_spin_has_the_logarithmic_density),
        cmocka_unit_test(distances_are_lals),
        cmocka_unit_test(a_cosmology_is_read_as_astropy_prints_it),
        cmocka_unit_test(constraints_renormalise),
        cmocka_unit_test(a_prior_reads_back_from_its_text),
        cmocka_unit_test(a_named_prior_is_bilby_pipes),
        cmocka_unit_test(bad_priors_are_refused_by_name),
        cmocka_unit_test(equivalent_quantities_give_the_same_binary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
