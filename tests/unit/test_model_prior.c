#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "accuracy/model_prior.h"

#define SETTINGS(model)                                                                            \
    {.name = #model,                                                                               \
     .duration_s = 4,                                                                              \
     .start_frequency_hz = 20,                                                                     \
     .maximum_frequency_hz = 1024,                                                                 \
     .reference_frequency_hz = 20}

static void the_published_domain_ends_where_the_paper_advises(void **state) {
    (void)state;
    const ModelSettings models[] = {SETTINGS(IMRPhenomXPHMST), SETTINGS(IMRPhenomTPHM)};
    const Binary inside[] = {{50, 10, {0.85}, {0, 0, -0.85}}, {100, 100, {0}, {0}}};
    const Binary outside[] = {{51, 10, {0}, {0}}, {24, 24, {0}, {0}}, {50, 50, {0}, {0.7, 0.7}}};
    ChorusError error;
    ModelPrior *pair = model_prior_fitted(fit_set_published(&error), models, 2, 4, &error);
    ModelPrior *alone = model_prior_fitted(fit_set_published(&error), models, 1, 4, &error);
    double weights[2];
    for (int i = 0; i < 3; i++) {
        assert_true(model_prior_weights(pair, &inside[i % 2], 1, weights));
        assert_false(model_prior_weights(pair, &outside[i], 1, weights));
        assert_true(model_prior_weights(alone, &outside[i], 1, weights));
        assert_true(weights[0] == 1);
    }
    model_prior_free(pair);
    model_prior_free(alone);
}

static void exact_weights_follow_the_aligned_mismatches_in_every_thread(void **state) {
    (void)state;
    enum { VIEWS = 6 };
    const ModelSettings models[] = {SETTINGS(IMRPhenomXHM), SETTINGS(IMRPhenomTHM)};
    const Binary binary = {70, 20, {0, 0, 0.5}, {0, 0, -0.3}};
    NoiseCurve noise;
    assert_true(noise_curve_design(DEFAULT_MISMATCH_NOISE, &noise));
    MismatchSettings settings = {
        .reference = SETTINGS(SEOBNRv5PHM), .noise = &noise, .minimum_frequency_hz = 20};
    ChorusError error;
    ModelPrior *prior = model_prior_exact(settings, models, 2, 4, 2, &error);
    double weights[VIEWS][2];
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < VIEWS; i++) {
        model_prior_weights(prior, &binary, 0.3 * i, weights[i]);
    }
    for (int i = 0; i < VIEWS; i++) {
        Mismatch found[2];
        for (int m = 0; m < 2; m++) {
            settings.model = models[m];
            Mismatcher *mismatcher = mismatcher_create(&settings, &error);
            assert_true(
                mismatch_aligned(mismatcher, &binary, (View){0.3 * i, 0}, &found[m], &error));
            mismatcher_free(mismatcher);
        }
        const double odds = pow(found[1].mean / found[0].mean, 4);
        assert_double_equal(weights[i][0], odds / (1 + odds), 1e-12);
    }
    const Binary unphysical = {70, 20, {0, 0, 1.5}, {0}};
    assert_false(model_prior_weights(prior, &unphysical, 1, weights[0]));
    assert_true(weights[0][0] == 0.5);
    model_prior_free(prior);
    noise_curve_clear(&noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_domain_ends_where_the_paper_advises),
        cmocka_unit_test(exact_weights_follow_the_aligned_mismatches_in_every_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
