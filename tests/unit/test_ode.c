#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/ode.h"

/* From (0, 1) at t = 0, the solution is (sin t, cos t). */
static void oscillate(double t, const double *y, double *dy_dt, void *context) {
    (void)t, (void)context;
    dy_dt[0] = y[1];
    dy_dt[1] = -y[0];
}

static void end_at_one(double t, const double *y, double *dy_dt, void *context) {
    (void)y, (void)context;
    dy_dt[0] = dy_dt[1] = sqrt(1 - t);
}

static bool falls(double t, const double *y, const double *dy_dt, void *context) {
    (void)t, (void)y, (void)context;
    return dy_dt[0] < 0;
}

static const OdeProblem OSCILLATOR = {
    .slope = oscillate, .absolute_tolerance = 1e-10, .relative_tolerance = 1e-10, .first_step = 1};
static const double START[2] = {0, 1};

static void dense_output_holds_the_tolerance_in_both_directions(void **state) {
    (void)state;
    enum { POINTS = 777 };
    OdePath path = ode_path_create(2, 1000);
    for (int end = -10; end <= 10; end += 20) {
        assert_int_equal(ode_solve(&OSCILLATOR, 0, START, end, &path), ODE_REACHED_END);
        double t[POINTS];
        double sines[POINTS];
        for (int k = 0; k < POINTS; k++) {
            t[k] = fmin(end, 0) + 10.0 * k / (POINTS - 1);
        }
        ode_sample(&path, 0, POINTS, t, sines);
        for (int k = 0; k < POINTS; k++) {
            double y[2];
            double dy_dt[2];
            ode_evaluate(&path, t[k], y, dy_dt);
            assert_true(fabs(sines[k] - sin(t[k])) < 2e-9);
            assert_true(fabs(y[1] - cos(t[k])) < 2e-9);
            assert_true(fabs(dy_dt[0] - cos(t[k])) < 1e-7);
        }
    }
    ode_path_free(&path);
}

static void stops_at_the_first_node_past_the_condition(void **state) {
    (void)state;
    OdePath path = ode_path_create(2, 1000);
    OdeProblem problem = OSCILLATOR;
    problem.stop = falls;
    assert_int_equal(ode_solve(&problem, 0, START, INFINITY, &path), ODE_STOPPED);
    assert_true(path.t[path.count - 2] < M_PI_2 && M_PI_2 < path.t[path.count - 1]);
    ode_path_free(&path);
}

static void always_ends(void **state) {
    (void)state;
    OdePath path = ode_path_create(2, 1000);
    assert_int_equal(ode_solve(&OSCILLATOR, 0, START, INFINITY, &path), ODE_PATH_FULL);
    OdeProblem problem = OSCILLATOR;
    problem.slope = end_at_one;
    assert_int_equal(ode_solve(&problem, 0, START, 2, &path), ODE_STALLED);
    assert_true(fabs(ode_node(&path, path.count - 1)[0] - 2. / 3) < 1e-8);
    assert_int_equal(ode_solve(&OSCILLATOR, 0, START, NAN, &path), ODE_STALLED);
    ode_path_free(&path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_output_holds_the_tolerance_in_both_directions),
        cmocka_unit_test(stops_at_the_first_node_past_the_condition),
        cmocka_unit_test(always_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
