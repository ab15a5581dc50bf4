#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/elementary.h"
#include "base/random.h"
#include "base/vector.h"

enum { TRIALS = 100000 };

static void cube_roots_are_right_to_rounding_at_any_size(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < TRIALS; i++) {
        const double x = exp(1200 * (random_uniform(&random) - 0.5));
        assert_true(fabs(cube_root(x) / cbrt(x) - 1) < 8 * DBL_EPSILON);
    }
}

static void arc_tangent_is_atan2_all_round(void **state) {
    (void)state;
    Random random = {2};
    for (int i = 0; i < TRIALS; i++) {
        const double x = (random_uniform(&random) - 0.5) * exp(i % 20 - 10);
        const double y = random_uniform(&random) - 0.5;
        assert_true(fabs(arc_tangent(y, x) - atan2(y, x)) < 1e-12);
    }
    for (int x = -1; x <= 1; x++) {
        for (int y = -1; y <= 1; y++) {
            assert_true(fabs(arc_tangent(y, x) - atan2(y, x)) < 1e-12);
        }
    }
}

static void sines_and_cosines_hold_over_many_turns(void **state) {
    (void)state;
    Random random = {3};
    for (int i = 0; i < TRIALS; i++) {
        const double turns = 2e5 * (random_uniform(&random) - 0.5);
        float sine = 0;
        float cosine = 0;
        sincos_turns(turns, &sine, &cosine);
        assert_true(fabs(sine - sin(2 * M_PI * turns)) < 4e-7);
        assert_true(fabs(cosine - cos(2 * M_PI * turns)) < 4e-7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cube_roots_are_right_to_rounding_at_any_size),
        cmocka_unit_test(arc_tangent_is_atan2_all_round),
        cmocka_unit_test(sines_and_cosines_hold_over_many_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
