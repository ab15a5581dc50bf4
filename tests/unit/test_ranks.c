#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <math.h>

#include "judging/ranks.h"

enum { MOST_RANKS = 1000 };

/* Ranks that are this far from uniform. */
static double p_value_at(double distance, int count) {
    double ranks[MOST_RANKS];
    for (int i = 0; i < count; i++) {
        ranks[i] = fmin(distance + (double)i / count, 1);
    }
    return uniformity_p_value(ranks, count);
}

/* Against scipy.stats.kstwo.sf. */
static void p_values_are_exact(void **state) {
    (void)state;
    static const struct {
        int count;
        double distance, p_value;
    } CASES[] = {
        {1, 0.7, 0.6},
        {2, 0.3, 0.98},
        {10, 0.274, 0.371520385},
        {50, 0.11, 0.543900797},
        {100, 0.05, 0.953215971},
        {100, 0.16, 0.0105435067},
        {100, 0.3, 1.77198699e-08},
        {1000, 0.03, 0.322690214},
        {1000, 0.1, 3.7036871e-09},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const double found = p_value_at(CASES[i].distance, CASES[i].count);
        assert_double_equal(found / CASES[i].p_value, 1, 1e-5);
    }
    assert_double_equal(p_value_at(1, 10), 0, 1e-300);
}

static void fishers_combination(void **state) {
    (void)state;
    assert_double_equal(combined_p_value((double[]){0.3}, 1), 0.3, 1e-12);
    assert_double_equal(combined_p_value((double[]){0.1, 0.5}, 2), 0.05 * (1 - log(0.05)), 1e-12);
    assert_double_equal(combined_p_value((double[]){0, 0.5}, 2), 0, 1e-300);
}

/* The injected model follows the probabilities, which are then raised to a power. */
static double model_p_value(double power) {
    Random random = {1};
    double ranks[MOST_RANKS];
    for (int i = 0; i < MOST_RANKS; i++) {
        const double first = random_uniform(&random);
        const int injected = random_uniform(&random) >= first;
        const double claimed = 1 / (1 + pow(1 / first - 1, power));
        ranks[i] = model_rank((double[]){claimed, 1 - claimed}, 2, injected, &random);
    }
    return uniformity_p_value(ranks, MOST_RANKS);
}

static void model_ranks_expose_wrong_confidence(void **state) {
    (void)state;
    assert_true(model_p_value(1) > 0.01);
    assert_true(model_p_value(3) < 1e-4);
    assert_true(model_p_value(0.3) < 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p_values_are_exact),
        cmocka_unit_test(fishers_combination),
        cmocka_unit_test(model_ranks_expose_wrong_confidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
