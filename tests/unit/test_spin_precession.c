#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "base/vector3.h"
#include "model/spin_precession.h"

/* LAL's state is the phase, the frequency, ours, and one axis of the orbital plane. */
enum { LAL_FREQUENCY = 1, LAL_OFFSET = 2, LAL_SIZE = 14 };

static void compare_at_random(SpinTerms terms, Random *random) {
    const Binary binary = {.mass_1_msun = 1 + 20 * random_uniform(random),
                           .mass_2_msun = 1 + 20 * random_uniform(random)};
    SpinEquations equations;
    double lal_state[LAL_SIZE] = {0};
    double *state = lal_state + LAL_OFFSET;
    spin_equations_for(&binary, terms, &equations, state);
    for (int i = 0; i < SPIN_STATE_SIZE; i++) {
        state[i] = 0.2 * random_normal(random);
    }
    vector3_store(vector3_scale(1 / vector3_length(vector3_load(state)), vector3_load(state)),
                  state);
    const double v = 0.1 + 0.4 * random_uniform(random);
    lal_state[LAL_FREQUENCY] = v * v * v;

    const bool phenom_t = terms == SPIN_TERMS_PHENOM_T;
    XLALSimInspiralSpinTaylorTxCoeffs *coefficients = NULL;
    XLALSimInspiralSpinTaylorT4Setup(&coefficients, binary.mass_1_msun * LAL_MSUN_SI,
                                     binary.mass_2_msun * LAL_MSUN_SI, 20, 0, 0, 0, !phenom_t,
                                     !phenom_t, -1, 0, -1, 0, phenom_t);
    double expected[LAL_SIZE];
    XLALSimInspiralSpinTaylorT4DerivativesAvg(0, lal_state, expected, coefficients);
    XLALFree(coefficients);

    double rates[SPIN_STATE_SIZE];
    spin_precession_rates(&equations, v, state, rates);
    for (int i = 0; i < SPIN_STATE_SIZE; i++) {
        assert_true(fabs(rates[i] - expected[LAL_OFFSET + i]) < 1e-13 * pow(v, 5));
    }
    const double frequency_rate = 3 * v * v * spin_chirp_rate(&equations, v, state);
    assert_true(fabs(frequency_rate / expected[LAL_FREQUENCY] - 1) < 1e-11);
}

static void rates_are_lals(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 100; i++) {
        compare_at_random(SPIN_TERMS_PHENOM_X, &random);
        compare_at_random(SPIN_TERMS_PHENOM_T, &random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rates_are_lals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
