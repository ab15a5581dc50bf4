#include <gsl/gsl_spline.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/spline.h"

enum { MAX_KNOTS = 30, POINTS = 101 };

static void place_uneven_knots(Spline *spline, int count) {
    spline->count = count;
    for (int i = 0; i < count; i++) {
        spline->knots[i] = i + 0.4 * sin(7.0 * i);
    }
}

static void natural_ends_give_gsls_spline(void **state) {
    (void)state;
    Spline spline = spline_create(1, MAX_KNOTS);
    for (int count = 3; count <= MAX_KNOTS; count++) {
        place_uneven_knots(&spline, count);
        for (int i = 0; i < count; i++) {
            spline_column(&spline, 0)[i] = cos(i * i);
        }
        spline_fit(&spline, SPLINE_NATURAL);
        gsl_spline *gsl = gsl_spline_alloc(gsl_interp_cspline, count);
        gsl_spline_init(gsl, spline.knots, spline_column(&spline, 0), count);
        const double end = spline.knots[count - 1];
        double x[POINTS];
        double slopes[POINTS];
        for (int k = 0; k < POINTS; k++) {
            x[k] = end * k / POINTS;
        }
        spline_sample(&spline, 0, 1, POINTS, x, slopes);
        for (int k = 0; k < POINTS; k++) {
            assert_true(fabs(spline_at(&spline, 0, 0, x[k]) - gsl_spline_eval(gsl, x[k], NULL)) <
                        1e-12);
            assert_true(fabs(slopes[k] - gsl_spline_eval_deriv(gsl, x[k], NULL)) < 1e-12);
        }
        double integrals[MAX_KNOTS];
        spline_integrate(&spline, 0, integrals);
        assert_true(fabs(integrals[count - 1] - gsl_spline_eval_integ(gsl, 0, end, NULL)) < 1e-12);
        gsl_spline_free(gsl);
    }
    spline_free(&spline);
}

static void not_a_knot_ends_reproduce_polynomials_even_outside_the_knots(void **state) {
    (void)state;
    enum { POWERS = 4 };
    Spline spline = spline_create(POWERS, MAX_KNOTS);
    for (int count = 2; count <= 8; count++) {
        place_uneven_knots(&spline, count);
        for (int power = 0; power < POWERS; power++) {
            for (int i = 0; i < count; i++) {
                spline_column(&spline, power)[i] = pow(spline.knots[i] - 1, power);
            }
        }
        spline_fit(&spline, SPLINE_NOT_A_KNOT);
        double x[POINTS];
        double y[POWERS][POINTS];
        for (int k = 0; k < POINTS; k++) {
            x[k] = -1 + 0.1 * k;
        }
        spline_sample_all(&spline, POINTS, x, y[0], POINTS);
        for (int power = 0; power < POWERS && power < count; power++) {
            for (int k = 0; k < POINTS; k++) {
                assert_true(fabs(y[power][k] - pow(x[k] - 1, power)) < 1e-9);
            }
        }
    }
    spline_free(&spline);
}

static double ridge_and_step(double x) {
    return 1 / (1 + 400 * x * x) + (x > 0.7);
}

static double evaluate(double x, const double *guess, double *values, void *context) {
    values[0] = ridge_and_step(x);
    return fabs(values[0] - guess[0]) / *(double *)context;
}

static void tabulation_resolves_a_ridge_and_confines_a_jump(void **state) {
    (void)state;
    const double narrowest = 1e-6;
    double tolerance = 1e-5;
    Spline spline = spline_create(1, 1000);
    spline.count = 6;
    for (int i = 0; i < spline.count; i++) {
        spline.knots[i] = -1 + 0.4 * i;
    }
    assert_true(spline_tabulate(&spline, evaluate, &tolerance, narrowest));
    spline_fit_between_jumps(&spline, narrowest);
    for (int k = -1000; k < 1000; k++) {
        const double x = (k + 0.01) / 1000;
        assert_true(fabs(spline_at(&spline, 0, 0, x) - ridge_and_step(x)) < tolerance);
    }
    tolerance = 1e-12;
    assert_false(spline_tabulate(&spline, evaluate, &tolerance, narrowest));
    spline_free(&spline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(natural_ends_give_gsls_spline),
        cmocka_unit_test(not_a_knot_ends_reproduce_polynomials_even_outside_the_knots),
        cmocka_unit_test(tabulation_resolves_a_ridge_and_confines_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
