#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "judging/divergence.h"

enum { SAMPLES = 10000, SEEDS = 100 };

typedef enum { NORMAL, UNIFORM, BETA, WRAPPED, TWO_PEAKS } Family;

typedef struct {
    Family family;
    double a, b;
} Law;

/* Beta laws have a or b equal to 1, so that their quantile is a power. */
static double draw(Law law, Random *random) {
    const double u = random_uniform(random);
    const double normal = law.b * random_normal(random);
    switch (law.family) {
    case NORMAL:
        return law.a + normal;
    case UNIFORM:
        return law.a + (law.b - law.a) * u;
    case BETA:
        return law.b == 1 ? pow(u, 1 / law.a) : 1 - pow(u, 1 / law.b);
    case WRAPPED:
        return fmod(law.a + normal + 20 * M_PI, 2 * M_PI);
    default:
        return (u < law.a ? 1 : 5) + normal;
    }
}

static double density(Law law, double x) {
    double sum = 0;
    switch (law.family) {
    case NORMAL:
        return gsl_ran_gaussian_pdf(x - law.a, law.b);
    case UNIFORM:
        return gsl_ran_flat_pdf(x, law.a, law.b);
    case BETA:
        return gsl_ran_beta_pdf(x, law.a, law.b);
    case WRAPPED:
        for (int turn = -3; turn <= 3 && x > 0 && x < 2 * M_PI; turn++) {
            sum += gsl_ran_gaussian_pdf(x - law.a + 2 * M_PI * turn, law.b);
        }
        return sum;
    default:
        return law.a * gsl_ran_gaussian_pdf(x - 1, law.b) +
               (1 - law.a) * gsl_ran_gaussian_pdf(x - 5, law.b);
    }
}

static double exact_bits(const Law laws[2]) {
    const double step = 2e-4;
    double sum = 0;
    for (int i = -60000; i < 60000; i++) {
        const double p = density(laws[0], (i + 0.5) * step);
        const double q = density(laws[1], (i + 0.5) * step);
        sum += (p > 0 ? p * log2(2 * p / (p + q)) : 0) + (q > 0 ? q * log2(2 * q / (p + q)) : 0);
    }
    return sum * step / 2;
}

/* Each value comes `repeats` times. */
static Divergence measure(const Law laws[2], int second_count, int repeats, Random *random) {
    g_autofree double *values = g_new(double, 2 * SAMPLES);
    for (int i = 0; i < SAMPLES + second_count; i++) {
        values[i] = i % repeats ? values[i - 1] : draw(laws[i >= SAMPLES], random);
    }
    return jensen_shannon((Marginal){values, SAMPLES, repeats},
                          (Marginal){values + SAMPLES, second_count, repeats},
                          laws[0].family == WRAPPED ? 2 * M_PI : 0);
}

static void the_mean_is_the_exact_value(void **state) {
    (void)state;
    static const Law CASES[][2] = {
        {{NORMAL, 0, 1}, {NORMAL, 0, 1}},        {{NORMAL, 0, 1}, {NORMAL, 0.2, 1}},
        {{NORMAL, 0, 1}, {NORMAL, 2, 1}},        {{NORMAL, 0, 1}, {NORMAL, 0, 1.4}},
        {{NORMAL, 0, 2}, {NORMAL, 1, 0.05}},     {{UNIFORM, 0, 1}, {UNIFORM, 0.02, 1.02}},
        {{UNIFORM, 0, 1}, {UNIFORM, 0, 0.5}},    {{UNIFORM, 0, 1}, {UNIFORM, 2, 3}},
        {{UNIFORM, 0, 1}, {BETA, 1.5, 1}},       {{BETA, 1, 5}, {BETA, 1, 8}},
        {{WRAPPED, 0, 0.3}, {WRAPPED, 0, 0.45}}, {{WRAPPED, 6, 1}, {WRAPPED, 0.2, 1}},
        {{WRAPPED, 0, 0.5}, {WRAPPED, 3, 2}},    {{TWO_PEAKS, 0.5, 0.1}, {TWO_PEAKS, 0.4, 0.14}},
    };
    Random random = {1};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        double mean = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            mean += measure(CASES[i], SAMPLES, 1, &random).bits / SEEDS;
        }
        const double exact = exact_bits(CASES[i]);
        assert_double_equal(mean, exact, fmax(1e-3, 0.05 * exact));
    }
}

static void noise_exceeds_its_level_one_time_in_twenty(void **state) {
    (void)state;
    static const Law SAME[] = {{NORMAL, 0, 1}, {NORMAL, 0, 1}};
    static const int SETTINGS[][2] = {{SAMPLES, 1}, {1000, 1}, {SAMPLES, 4}};
    Random random = {2};
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        int above = 0;
        for (int seed = 0; seed < 200; seed++) {
            const Divergence found = measure(SAME, SETTINGS[i][0], SETTINGS[i][1], &random);
            above += found.bits > found.noise_bits;
        }
        print_message("%d of 200 are above the noise\n", above);
        assert_true(above >= 3 && above <= 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_is_the_exact_value),
        cmocka_unit_test(noise_exceeds_its_level_one_time_in_twenty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
