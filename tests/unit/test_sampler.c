/* The sampler on targets whose evidence and shape are known exactly. */
#include <glib.h>
#include <math.h>
#include <string.h>

#include <cmocka.h>

#include "sampler/sampler.h"
#include "sampler/weights.h"

static const double HALF_WIDTH = 10;

/* Two normalised Gaussians in a flat box. The first is bent into a banana, which keeps its volume.
 */
typedef struct {
    int dimension;
    double width, bend;
    double far_share, far_width, far_place;
    double noise;       /* in ln L, of an unbiased estimate */
    double fails_above; /* in the first coordinate */
} Peaks;

static void draw(const void *context, Random *random, Position *position) {
    for (int i = 0; i < ((const Peaks *)context)->dimension; i++) {
        position->at[i] = HALF_WIDTH * (2 * random_uniform(random) - 1);
    }
}

static double log_prior_of(const Peaks *peaks) {
    return -peaks->dimension * log(2 * HALF_WIDTH);
}

static double log_density(const void *context, const Position *position) {
    for (int i = 0; i < ((const Peaks *)context)->dimension; i++) {
        if (fabs(position->at[i]) > HALF_WIDTH) {
            return -INFINITY;
        }
    }
    return log_prior_of(context);
}

static double log_gaussian(double offset, double width) {
    return -offset * offset / (2 * width * width) - log(sqrt(2 * M_PI) * width);
}

static double log_likelihood(void *context, const Request *request) {
    const Peaks *peaks = context;
    const double *at = request->position->at;
    if (peaks->fails_above != 0 && at[0] > peaks->fails_above) {
        return NAN;
    }
    double terms[2] = {log(1 - peaks->far_share), log(peaks->far_share)};
    for (int i = 0; i < peaks->dimension; i++) {
        const double bend = i == 1 ? peaks->bend * at[0] * at[0] : 0;
        terms[0] += log_gaussian(at[i] - bend, i == 0 ? 3 * peaks->width : peaks->width);
        terms[1] +=
            peaks->far_share > 0 ? log_gaussian(at[i] + peaks->far_place, peaks->far_width) : 0;
    }
    Random random = request->random;
    return weights_normalise(2, terms) + peaks->noise * (random_normal(&random) - peaks->noise / 2);
}

static Sampler *sampled(Peaks *peaks, const Sampler *guide, int threads, uint64_t seed,
                        double effective_count) {
    const int rounds = peaks->dimension > 2 ? 25 : 7;
    const Target target = {.space = {.dimension = peaks->dimension,
                                     .context = peaks,
                                     .draw = draw,
                                     .log_density = log_density},
                           .context = peaks,
                           .log_likelihood = log_likelihood};
    Sampler *sampler = sampler_create(&target, (Guide){guide, 0.2}, threads, (Random){seed});
    const Diagnosis *diagnosis = sampler_diagnosis(sampler);
    for (int round = 0;
         round < rounds && (diagnosis->doubt || diagnosis->effective_count < effective_count);
         round++) {
        sampler_round(sampler, effective_count - diagnosis->effective_count);
    }
    return sampler;
}

static void assert_evidence(const Sampler *sampler, const Peaks *peaks) {
    const Diagnosis *diagnosis = sampler_diagnosis(sampler);
    assert_null(diagnosis->doubt);
    assert_double_equal(diagnosis->log_evidence, log_prior_of(peaks),
                        4 / sqrt(diagnosis->effective_count));
}

/* The posterior's share below a value of the last coordinate. */
static double share_below(const Sampler *sampler, int dimension, double value) {
    const Draws *draws = sampler_draws(sampler);
    const double *weights = sampler_weights(sampler);
    double share = 0;
    for (int i = 0; i < draws->count; i++) {
        share += draws->positions[i].at[dimension - 1] < value ? weights[i] : 0;
    }
    return share;
}

/* They would take minutes there, and the test of threads runs the same code. */
static void skip_under_sanitizers(void) {
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
}

static void finds_a_noisy_banana_and_guides_another(void **state) {
    (void)state;
    skip_under_sanitizers();
    Peaks peaks = {.dimension = 9, .width = 0.4, .bend = 0.4, .noise = 0.3};
    Sampler *sampler = sampled(&peaks, NULL, 2, 1, 3000);
    assert_evidence(sampler, &peaks);
    assert_double_equal(share_below(sampler, 9, peaks.width), 0.8413, 0.025);

    Peaks moved = {.dimension = 9, .width = 0.3, .far_share = 1, .far_width = 0.3, .far_place = 1};
    Sampler *guided = sampled(&moved, sampler, 2, 2, 3000);
    assert_evidence(guided, &moved);
    assert_double_equal(share_below(guided, 9, -1), 0.5, 0.035);
    sampler_free(guided);
    sampler_free(sampler);
}

static void keeps_a_small_far_mode(void **state) {
    (void)state;
    skip_under_sanitizers();
    Peaks peaks = {
        .dimension = 9, .width = 0.4, .far_share = 0.02, .far_width = 0.3, .far_place = 5};
    Sampler *sampler = sampled(&peaks, NULL, 2, 3, 3000);
    assert_evidence(sampler, &peaks);
    assert_double_equal(share_below(sampler, 9, -2.5), peaks.far_share, 0.008);
    sampler_free(sampler);
}

static void draws_do_not_depend_on_the_threads(void **state) {
    (void)state;
    Peaks peaks = {.dimension = 2, .width = 1, .noise = 0.3};
    Sampler *one = sampled(&peaks, NULL, 1, 4, 500);
    Sampler *three = sampled(&peaks, NULL, 3, 4, 500);
    const Draws *a = sampler_draws(one);
    const Draws *b = sampler_draws(three);
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->positions, b->positions, a->count * sizeof(Position));
    assert_memory_equal(a->log_intensity, b->log_intensity, a->count * sizeof(double));
    sampler_free(one);
    sampler_free(three);
}

static void failures_count_only_inside_the_posterior(void **state) {
    (void)state;
    skip_under_sanitizers();
    Peaks peaks = {.dimension = 2, .width = 0.5, .fails_above = 8};
    Sampler *sampler = sampled(&peaks, NULL, 2, 5, 500);
    assert_evidence(sampler, &peaks);
    sampler_free(sampler);

    peaks.fails_above = 2.5;
    sampler = sampled(&peaks, NULL, 2, 5, 500);
    assert_non_null(strstr(sampler_diagnosis(sampler)->doubt, "fails inside"));
    sampler_free(sampler);
}

/* Peaks so narrow that these first draws fall on them, and no later one. */
typedef struct {
    int draws_left;
    double height;
} Glimpse;

static double flat_after_a_glimpse(void *context, const Request *request) {
    (void)request;
    Glimpse *glimpse = context;
    return glimpse->draws_left-- > 0 ? glimpse->height : 0;
}

static void a_peak_once_seen_is_not_forgotten(void **state) {
    (void)state;
    skip_under_sanitizers();
    Peaks peaks = {.dimension = 2};
    Glimpse glimpses[] = {{1, 9}, {20, 13}};
    for (size_t i = 0; i < G_N_ELEMENTS(glimpses); i++) {
        const Target target = {
            .space = {.dimension = 2, .context = &peaks, .draw = draw, .log_density = log_density},
            .context = &glimpses[i],
            .log_likelihood = flat_after_a_glimpse};
        Sampler *sampler = sampler_create(&target, (Guide){0}, 1, (Random){8});
        for (int round = 0; round < 16; round++) {
            sampler_round(sampler, 500);
            assert_non_null(sampler_diagnosis(sampler)->doubt);
        }
        assert_true(sampler_diagnosis(sampler)->effective_count > 500);
        sampler_free(sampler);
    }
}

static void pareto_shape_is_recovered(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    g_autofree double *weights = g_new(double, COUNT);
    Random random = {6};
    for (int tenths = 2; tenths < 12; tenths += 3) {
        for (int i = 0; i < COUNT; i++) {
            weights[i] = pow(random_uniform(&random), -tenths / 10.0);
        }
        assert_double_equal(weights_pareto_shape(COUNT, weights), tenths / 10.0, 0.15);
    }
}

static void resampling_repeats_each_draw_in_proportion(void **state) {
    (void)state;
    enum { COUNT = 50, CHOSEN = 300 };
    Random random = {7};
    for (int trial = 0; trial < 100; trial++) {
        double weights[COUNT];
        for (int i = 0; i < COUNT; i++) {
            weights[i] = i % 7 == 0 ? -INFINITY : 2 * random_normal(&random);
        }
        weights_normalise(COUNT, weights);
        int chosen[CHOSEN];
        int repeats[COUNT] = {0};
        weights_resample(COUNT, weights, &random, CHOSEN, chosen);
        for (int j = 0; j < CHOSEN; j++) {
            repeats[chosen[j]]++;
        }
        for (int i = 0; i < COUNT; i++) {
            assert_true(fabs(repeats[i] - CHOSEN * weights[i]) < 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_noisy_banana_and_guides_another),
        cmocka_unit_test(keeps_a_small_far_mode),
        cmocka_unit_test(draws_do_not_depend_on_the_threads),
        cmocka_unit_test(failures_count_only_inside_the_posterior),
        cmocka_unit_test(a_peak_once_seen_is_not_forgotten),
        cmocka_unit_test(pareto_shape_is_recovered),
        cmocka_unit_test(resampling_repeats_each_draw_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
