#include <float.h>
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

static const OdeProblem OSCILLATOR = {.slope = oscillate, .tolerance = 1e-10, .first_step = 1};
static const double START[2] = {0, 1};

static OdeOutcome solve(OdePath *path, const OdeProblem *problem, double end) {
    ode_start(path, problem, 0, START);
    return ode_extend(path, problem, end);
}

static void dense_output_holds_the_tolerance_in_both_directions(void **state) {
    (void)state;
    enum { POINTS = 1555 };
    const double step = 20.0 / (POINTS - 1);
    OdePath path = ode_path_create(2, 1000);
    assert_int_equal(solve(&path, &OSCILLATOR, -10), ODE_REACHED_END);
    assert_int_equal(ode_extend(&path, &OSCILLATOR, 10), ODE_REACHED_END);
    float cosines[POINTS];
    ode_sample(&path, 1, -10, step, POINTS, (float *[]){cosines});
    for (int k = 0; k < POINTS; k++) {
        const double t = -10 + k * step;
        const OdePoint point = ode_evaluate(&path, t);
        assert_true(fabs(point.y[0] - sin(t)) < 2e-9);
        assert_true(fabs(point.y[1] - cos(t)) < 2e-9);
        assert_true(fabs(point.slope[0] - cos(t)) < 1e-7);
        assert_true(fabs(cosines[k] - point.y[1]) < FLT_EPSILON / 2);
    }
    ode_path_free(&path);
}

static void stops_at_the_first_node_past_the_condition(void **state) {
    (void)state;
    OdePath path = ode_path_create(2, 1000);
    OdeProblem problem = OSCILLATOR;
    problem.stop = falls;
    assert_int_equal(solve(&path, &problem, INFINITY), ODE_STOPPED);
    assert_true(ode_last(&path)[-1].t < M_PI_2 && M_PI_2 < ode_last(&path)->t);
    ode_path_free(&path);
}

static void always_ends(void **state) {
    (void)state;
    OdePath path = ode_path_create(2, 1000);
    assert_int_equal(solve(&path, &OSCILLATOR, INFINITY), ODE_PATH_FULL);
    assert_int_equal(ode_extend(&path, &OSCILLATOR, -INFINITY), ODE_PATH_FULL);
    OdeProblem problem = OSCILLATOR;
    problem.slope = end_at_one;
    assert_int_equal(solve(&path, &problem, 2), ODE_STALLED);
    assert_true(fabs(ode_last(&path)->y[0] - 2. / 3) < 1e-8);
    assert_int_equal(solve(&path, &OSCILLATOR, NAN), ODE_STALLED);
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
