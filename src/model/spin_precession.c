#include "model/spin_precession.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>

#include "base/polynomial.h"
#include "base/vector.h"
#include "base/vector3.h"

typedef XLALSimInspiralSpinTaylorTxCoeffs Coefficients;

static SpinEquations arrange(const Coefficients *c, SpinTerms terms) {
    const double eta = c->eta;
    const double *rate = c->wdotcoeff;
    const double *energy = c->Ecoeff;
    return (SpinEquations){
        .eta = eta,
        .turning = {{{c->S1dot3, c->S1dot5, c->S1dot7S2},
                     {c->S1dot4QMS1OAvg, c->S1dot6S1OAvg + c->S1dot6QMS1OAvg},
                     {c->S1dot4S2OAvg, c->S1dot6S2OAvg},
                     {c->S1dot4S2Avg, c->S1dot6S2Avg}},
                    {{c->S2dot3, c->S2dot5, c->S2dot7S1},
                     {c->S2dot4QMS2OAvg, c->S2dot6S2OAvg + c->S2dot6QMS2OAvg},
                     {c->S1dot4S2OAvg, c->S2dot6S1OAvg},
                     {c->S1dot4S2Avg, c->S2dot6S1Avg}}},
        .orbital_momentum = {1.5 + eta / 6,
                             terms == SPIN_TERMS_PHENOM_T ? (81 - 57 * eta + eta * eta) / 24 : 0},
        .chirp = {{rate[0]},
                  {rate[1]},
                  {rate[2]},
                  {rate[3], c->wdot3S1O, c->wdot3S2O},
                  {rate[4], 0, 0, c->wdot4S1S2Avg, c->wdot4S1OS2OAvg,
                   c->wdot4S1S1Avg + c->wdot4QMS1S1Avg, c->wdot4S2S2Avg + c->wdot4QMS2S2Avg,
                   c->wdot4S1OS1OAvg + c->wdot4QMS1OS1OAvg,
                   c->wdot4S2OS2OAvg + c->wdot4QMS2OS2OAvg},
                  {rate[5], c->wdot5S1O, c->wdot5S2O},
                  {rate[6], c->wdot6S1O, c->wdot6S2O, c->wdot6S1S2Avg, c->wdot6S1OS2OAvg,
                   c->wdot6S1S1Avg + c->wdot6QMS1S1Avg, c->wdot6S2S2Avg + c->wdot6QMS2S2Avg,
                   c->wdot6S1OS1OAvg + c->wdot6QMS1OS1OAvg,
                   c->wdot6S2OS2OAvg + c->wdot6QMS2OS2OAvg},
                  {rate[7]}},
        .chirp_logarithm = c->wdotlogcoeff,
        .energy = {{energy[0]},
                   {energy[1]},
                   {energy[2]},
                   {energy[3], c->E3S1O, c->E3S2O},
                   {energy[4], 0, 0, c->E4S1S2Avg, c->E4S1OS2OAvg, c->E4QMS1S1Avg, c->E4QMS2S2Avg,
                    c->E4QMS1OS1OAvg, c->E4QMS2OS2OAvg},
                   {energy[5], c->E5S1O, c->E5S2O},
                   {energy[6], 0, 0, c->E6S1S2Avg, c->E6S1OS2OAvg, c->E6S1S1Avg + c->E6QMS1S1Avg,
                    c->E6S2S2Avg + c->E6QMS2S2Avg, c->E6S1OS1OAvg + c->E6QMS1OS1OAvg,
                    c->E6S2OS2OAvg + c->E6QMS2OS2OAvg},
                   {energy[7], c->E7S1O, c->E7S2O}},
    };
}

void spin_equations_for(const Binary *binary, SpinTerms terms, SpinEquations *equations,
                        double *state) {
    enum { EVERY_ORDER = -1 };
    const double quadrupole = terms == SPIN_TERMS_PHENOM_X ? 1 : 0;
    Coefficients *c = NULL;
    XLALSimInspiralSpinTaylorT4Setup(
        &c, binary->mass_1_msun * LAL_MSUN_SI, binary->mass_2_msun * LAL_MSUN_SI, 0, 0, 0, 0,
        quadrupole, quadrupole, LAL_SIM_INSPIRAL_SPIN_ORDER_ALL, LAL_SIM_INSPIRAL_TIDAL_ORDER_0PN,
        EVERY_ORDER, 0, terms == SPIN_TERMS_PHENOM_T);
    *equations = arrange(c, terms);
    vector3_store((Vector3){0, 0, 1}, state + ORBIT_NORMAL);
    vector3_store(vector3_scale(c->m1M * c->m1M, vector3_load(binary->spin_1)), state + SPIN_1);
    vector3_store(vector3_scale(c->m2M * c->m2M, vector3_load(binary->spin_2)), state + SPIN_2);
    XLALFree(c);
}

static inline Vector3 spin_rate(const SpinTurning *c, double v, Vector3 normal, Vector3 own,
                                Vector3 other) {
    const double v2 = v * v;
    const double v5 = v2 * v2 * v;
    const double about_normal =
        c->spin_orbit[0] + v2 * (c->spin_orbit[1] + v2 * c->spin_orbit[2]) +
        v * (c->own_projection[0] + v2 * c->own_projection[1]) * vector3_dot(normal, own) +
        v * (c->other_projection[0] + v2 * c->other_projection[1]) * vector3_dot(normal, other);
    const double about_other = v * (c->spin_spin[0] + v2 * c->spin_spin[1]);
    return vector3_cross(vector3_mix(v5 * about_normal, normal, v5 * about_other, other), own);
}

VECTORISED void spin_precession_rates(const SpinEquations *equations, double v, const double *state,
                                      double *rates) {
    const Vector3 normal = vector3_load(state + ORBIT_NORMAL);
    const Vector3 spin_1 = vector3_load(state + SPIN_1);
    const Vector3 spin_2 = vector3_load(state + SPIN_2);
    const Vector3 rate_1 = spin_rate(&equations->turning[0], v, normal, spin_1, spin_2);
    const Vector3 rate_2 = spin_rate(&equations->turning[1], v, normal, spin_2, spin_1);

    /* The orbit takes up what the spins give, as far as that is across its normal. */
    const double *series = equations->orbital_momentum;
    const double share = -v / (equations->eta * (1 + v * v * (series[0] + v * v * series[1])));
    const Vector3 torque = vector3_mix(share, rate_1, share, rate_2);
    vector3_store(
        vector3_mix(vector3_dot(normal, normal), torque, -vector3_dot(normal, torque), normal),
        rates + ORBIT_NORMAL);
    vector3_store(rate_1, rates + SPIN_1);
    vector3_store(rate_2, rates + SPIN_2);
}

/* The coefficient of each power of v. */
static inline void series_terms(const SpinSeries series, const double *state, double *terms) {
    const Vector3 spin_1 = vector3_load(state + SPIN_1);
    const Vector3 spin_2 = vector3_load(state + SPIN_2);
    const double along_1 = vector3_dot(vector3_load(state + ORBIT_NORMAL), spin_1);
    const double along_2 = vector3_dot(vector3_load(state + ORBIT_NORMAL), spin_2);
#pragma GCC unroll 8
    for (int power = 0; power < SPIN_SERIES_TERMS; power++) {
        const double *c = series[power];
        terms[power] = c[0];
        if (power >= 3) {
            terms[power] += c[1] * along_1 + c[2] * along_2;
        }
        if (power == 4 || power == 6) {
            terms[power] += c[3] * vector3_dot(spin_1, spin_2) + c[4] * along_1 * along_2 +
                            c[5] * vector3_dot(spin_1, spin_1) +
                            c[6] * vector3_dot(spin_2, spin_2) + c[7] * along_1 * along_1 +
                            c[8] * along_2 * along_2;
        }
    }
}

VECTORISED double spin_chirp_rate(const SpinEquations *equations, double v, const double *state) {
    double terms[SPIN_SERIES_TERMS];
    series_terms(equations->chirp, state, terms);
    const double v3 = v * v * v;
    const double sum =
        polynomial(v, SPIN_SERIES_TERMS, terms) + equations->chirp_logarithm * v3 * v3 * log(v);
    return 32. / 5 * equations->eta * v3 * v3 * v3 * sum;
}

double spin_energy_slope(const SpinEquations *equations, double v, const double *state) {
    double terms[SPIN_SERIES_TERMS];
    series_terms(equations->energy, state, terms);
    double sum = 0;
    for (int power = SPIN_SERIES_TERMS - 1; power >= 0; power--) {
        sum = sum * v + (1 + power / 2.0) * terms[power];
    }
    return sum;
}
