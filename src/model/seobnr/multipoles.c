/* h_lm = Newtonian multipole x source x tail x residual amplitude x phase (Note, equation 24). */
#include "model/seobnr/multipoles.h"

#include <glib.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_legendre.h>

#include "base/vector.h"
#include "model/seobnr/multipole_terms.h"
#include "model/seobnr/polynomial.h"

enum { PLAIN_COUNT = G_N_ELEMENTS(PLAIN_TERMS), SPIN_COUNT = G_N_ELEMENTS(SPIN_TERMS) };
_Static_assert(MAX(G_N_ELEMENTS(PLAIN_TERMS), G_N_ELEMENTS(SPIN_TERMS)) <= MAX_MULTIPOLE_TERMS,
               "a table has outgrown its room");

/* The order of the term of f that is calibrated at the merger. */
static const int CALIBRATED_ORDER[EOB_MODES] = {[MODE_21] = 7, [MODE_43] = 7, [MODE_55] = 5};

/* Note, equations 25 to 27. */
void eob_multipoles_create(Multipoles *multipoles) {
    for (int l = 2; l <= FLUX_MAX_L; l++) {
        for (int m = 1; m <= l; m++) {
            const int parity = (l + m) % 2;
            const double square =
                parity ? 4. * (2 * l + 1) * (l + 2) * (l * l - m * m) / ((2 * l - 1) * (l + 1))
                       : (l + 1) * (l + 2);
            const double n =
                8 * M_PI * pow(m, l) / gsl_sf_doublefact(2 * l + 1) * sqrt(square / (l * (l - 1)));
            multipoles->geometry[l][m] =
                n * fabs(gsl_sf_legendre_sphPlm(l - parity, m, 0)) / gsl_sf_fact(l);
        }
    }
}

/* X_1^p + X_2^p for even m, and (X_1^p - X_2^p) / delta for odd m, obey one recurrence in p. */
double eob_mass_factor(double nu, Mode mode) {
    double before = mode.m % 2 ? 0 : 2;
    double factor = 1;
    for (int p = 2; p < mode.l + (mode.l + mode.m) % 2; p++) {
        const double next = factor - nu * before;
        before = factor;
        factor = next;
    }
    return factor;
}

static double rational_value(const Rational *rational, double nu, double mass_factor) {
    return polynomial(nu, G_N_ELEMENTS(rational->numerator), rational->numerator) /
           (rational->divisor * whole_power(mass_factor, rational->poles));
}

void eob_multipoles_set(Multipoles *multipoles, Masses masses) {
    const double nu = masses.nu;
    double mass_factor[FLUX_MAX_L + 1][FLUX_MAX_L + 1];
    multipoles->masses = masses;
    for (int l = 2; l <= FLUX_MAX_L; l++) {
        for (int m = 1; m <= l; m++) {
            mass_factor[l][m] = eob_mass_factor(nu, (Mode){l, m});
            multipoles->newtonian[l][m] = nu * mass_factor[l][m] * multipoles->geometry[l][m];
        }
    }
    for (int i = 0; i < PLAIN_COUNT; i++) {
        const PlainTerm *term = &PLAIN_TERMS[i];
        multipoles->plain[i] =
            rational_value(&term->coefficient, nu, mass_factor[term->l][term->m]) +
            term->self_force * nu + term->logarithm * (M_EULER + log(2 * term->m));
    }
    for (int i = 0; i < SPIN_COUNT; i++) {
        const SpinTerm *term = &SPIN_TERMS[i];
        multipoles->spinning[i] =
            rational_value(&term->coefficient, nu, mass_factor[term->l][term->m]) *
            ((term->m + term->antisymmetric) % 2 ? masses.delta : 1);
    }
}

/* The factors of every mode at one point. What a caller does not read is never computed. */
typedef struct {
    double v;
    double residual[FLUX_MAX_L + 1][FLUX_MAX_L + 1];
    double imaginary_33;
    double rest_squared[FLUX_MAX_L + 1][FLUX_MAX_L + 1]; /* the other factors' modulus */
} Factors;

static inline double raised(double x, int power) {
    const double square = x * x;
    return whole_power(square * square, power / 4) * whole_power(square, power / 2 % 2) *
           whole_power(x, power % 2);
}

static inline void set_residuals(const Multipoles *multipoles, double log_v, double chi_s,
                                 double chi_a, Factors *factors) {
    const Masses masses = multipoles->masses;
    const double v = factors->v;
    double rho[FLUX_MAX_L + 1][FLUX_MAX_L + 1];
    double f[FLUX_MAX_L + 1][FLUX_MAX_L + 1];
#pragma GCC unroll 8
    for (int l = 2; l <= FLUX_MAX_L; l++) {
#pragma GCC unroll 8
        for (int m = 1; m <= FLUX_MAX_L; m++) {
            rho[l][m] = 1;
            f[l][m] = -0.; /* unlike +0, adding this is nothing to the compiler */
        }
    }
#pragma GCC unroll 128
    for (int i = 0; i < PLAIN_COUNT; i++) {
        const PlainTerm *term = &PLAIN_TERMS[i];
        const double logarithm = term->logarithm != 0 ? term->logarithm * log_v : -0.;
        rho[term->l][term->m] += (multipoles->plain[i] + logarithm) * raised(v, term->order);
    }
#pragma GCC unroll 128
    for (int i = 0; i < SPIN_COUNT; i++) {
        const SpinTerm *term = &SPIN_TERMS[i];
        const double spins = raised(chi_s, term->symmetric) * raised(chi_a, term->antisymmetric);
        f[term->l][term->m] += multipoles->spinning[i] * (spins * raised(v, term->order));
    }
    /* Known only for a test particle, whose spin this is. */
    const double kerr_squared = raised((1 - 2 * masses.nu) * chi_s + masses.delta * chi_a, 2);
    f[2][2] += kerr_squared * (18353. / 21168 - kerr_squared / 8) * raised(v, 8);
#pragma GCC unroll 8
    for (int l = 2; l <= FLUX_MAX_L; l++) {
#pragma GCC unroll 8
        for (int m = 1; m <= FLUX_MAX_L; m++) {
            factors->residual[l][m] = m % 2 ? masses.delta * raised(rho[l][m], l) + f[l][m]
                                            : raised(rho[l][m] + f[l][m], l);
        }
    }
}

static inline void set_factors(const Multipoles *multipoles, const double *point, int stride,
                               Factors *factors) {
    const Masses masses = multipoles->masses;
    const double energy = point[ORBIT_ENERGY * stride];
    const double frequency = point[ORBIT_FREQUENCY * stride];
    const double chi_s = (point[ORBIT_CHI_1 * stride] + point[ORBIT_CHI_2 * stride]) / 2;
    const double chi_a = (point[ORBIT_CHI_1 * stride] - point[ORBIT_CHI_2 * stride]) / 2;
    const double log_v = 1. / 3 * log(frequency);
    factors->v = exp(log_v);
    set_residuals(multipoles, log_v, chi_s, chi_a, factors);
    const double k = energy * frequency;
    factors->imaginary_33 = k * k *
                            (chi_s * (masses.delta * (593. / 108 * masses.nu - 81. / 20)) +
                             chi_a * (7339. / 540 * masses.nu - 81. / 20));

    const double v_phi = frequency * exp(-2. / 3 * log(point[ORBIT_CIRCULAR_FREQUENCY * stride]));
    const double even_source = 1 + (energy * energy - 1) * (0.5 / masses.nu);
    const double odd_source = factors->v * point[ORBIT_P_PHI * stride] * v_phi;
    const double decay = exp(-4 * M_PI * k);
#pragma GCC unroll 8
    for (int m = 1; m <= FLUX_MAX_L; m++) {
        /* The tail's modulus (Note, equation 32) and v_phi^l gain a factor with each l. */
        double tail = 4 * M_PI * m * k / (1 - raised(decay, m));
#pragma GCC unroll 8
        for (int l = 1; l <= FLUX_MAX_L; l++) {
            tail *= l * l * (v_phi * v_phi) + 4 * m * m * (k * k * (v_phi * v_phi));
            if (l >= 2 && l >= m) {
                const double source = (l + m) % 2 ? odd_source : even_source;
                factors->rest_squared[l][m] =
                    raised(multipoles->newtonian[l][m] * source, 2) * tail;
            }
        }
    }
}

/* Note, equation 43, over nu and the frequency. */
static inline double torque_at(const Multipoles *multipoles, const double *point, int stride) {
    Factors factors;
    set_factors(multipoles, point, stride, &factors);
    double sum = 9 * factors.rest_squared[3][3] * factors.imaginary_33 * factors.imaginary_33;
#pragma GCC unroll 8
    for (int m = FLUX_MAX_L; m >= 1; m--) {
        double of_m = -0.;
#pragma GCC unroll 8
        for (int l = FLUX_MAX_L; l >= 2; l--) {
            if (l >= m) {
                of_m += factors.rest_squared[l][m] * raised(factors.residual[l][m], 2);
            }
        }
        sum += m * m * of_m;
    }
    return sum * (point[ORBIT_FREQUENCY * stride] * (-1 / (8 * M_PI * multipoles->masses.nu)));
}

VECTORISED double eob_torque(const Multipoles *multipoles, const double point[ORBIT_COLUMNS]) {
    return torque_at(multipoles, point, 1);
}

VECTORISED void eob_torques(const Multipoles *multipoles, Columns orbit, double *torques) {
#pragma omp simd
    for (int i = 0; i < orbit.count; i++) {
        torques[i] = torque_at(multipoles, orbit.values + i, orbit.stride);
    }
}

static inline void set_amplitudes(const Multipoles *multipoles, const double *calibration,
                                  Columns orbit, Columns amplitudes, int i) {
    Factors factors;
    set_factors(multipoles, orbit.values + i, orbit.stride, &factors);
#pragma GCC unroll 8
    for (int mode = 0; mode < EOB_MODES; mode++) {
        const Mode lm = EOB_MODE[mode];
        column_of(amplitudes, mode)[i] =
            sqrt(factors.rest_squared[lm.l][lm.m]) *
            (factors.residual[lm.l][lm.m] +
             calibration[mode] * raised(factors.v, CALIBRATED_ORDER[mode]));
    }
    column_of(amplitudes, IMAGINARY_33)[i] =
        sqrt(factors.rest_squared[3][3]) * factors.imaginary_33;
}

VECTORISED void eob_amplitudes(const Multipoles *multipoles, const double calibration[EOB_MODES],
                               Columns orbit, Columns amplitudes) {
#pragma omp simd
    for (int i = 0; i < orbit.count; i++) {
        set_amplitudes(multipoles, calibration, orbit, amplitudes, i);
    }
}
