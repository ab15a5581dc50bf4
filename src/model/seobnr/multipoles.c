/* h_lm = Newtonian multipole x source x tail x residual amplitude x phase (Note, equation 24). */
#include "model/seobnr/multipoles.h"

#include <glib.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_legendre.h>

#include "base/elementary.h"
#include "base/vector.h"
#include "model/seobnr/multipole_terms.h"

enum { PLAIN_COUNT = G_N_ELEMENTS(PLAIN_TERMS), SPIN_COUNT = G_N_ELEMENTS(SPIN_TERMS) };
_Static_assert(MAX(G_N_ELEMENTS(PLAIN_TERMS), G_N_ELEMENTS(SPIN_TERMS)) <= MAX_MULTIPOLE_TERMS,
               "a table has outgrown its room");

/* The order of the term of f that is calibrated at the merger. */
static const int CALIBRATED_ORDER[EOB_MODES] = {[MODE_21] = 7, [MODE_43] = 7, [MODE_55] = 5};

/* Note, equations 25 to 27. */
void eob_multipoles_create(Multipoles *multipoles) {
    *multipoles = (Multipoles){0};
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
    ByMode mass_factor;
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
        multipoles->rho[term->order][term->l][term->m] = multipoles->plain[i];
        multipoles->rho_logarithm[term->order][term->l][term->m] = term->logarithm;
    }
    for (int i = 0; i < SPIN_COUNT; i++) {
        const SpinTerm *term = &SPIN_TERMS[i];
        multipoles->spinning[i] =
            rational_value(&term->coefficient, nu, mass_factor[term->l][term->m]) *
            ((term->m + term->antisymmetric) % 2 ? masses.delta : 1);
    }
}

/* For a power up to 15, which need not be known to the compiler. */
static inline double raised(double x, long power) {
    const double x2 = x * x;
    const double x4 = x2 * x2;
    return (power & 1 ? x : 1) * (power & 2 ? x2 : 1) *
           ((power & 4 ? x4 : 1) * (power & 8 ? x4 * x4 : 1));
}

/* What all modes share at one point. */
typedef struct {
    double frequency, v, log_v, v_phi;
    double k, decay; /* H_EOB Omega, and exp(-4 pi k) */
    double even_source, odd_source;
    double chi_s, chi_a;
} Shared;

static inline Shared shared_at(Masses masses, const double *point, int stride, double chi_1,
                               double chi_2) {
    const double energy = point[ORBIT_ENERGY * stride];
    const double frequency = point[ORBIT_FREQUENCY * stride];
    const double v = cube_root(frequency);
    const double v_phi =
        frequency * raised(inverse_cube_root(point[ORBIT_CIRCULAR_FREQUENCY * stride]), 2);
    return (Shared){.frequency = frequency,
                    .v = v,
                    .log_v = 1. / 3 * log(frequency),
                    .v_phi = v_phi,
                    .k = energy * frequency,
                    .decay = exp(-4 * M_PI * energy * frequency),
                    .even_source = 1 + (energy * energy - 1) * (0.5 / masses.nu),
                    .odd_source = v * point[ORBIT_P_PHI * stride] * v_phi,
                    .chi_s = (chi_1 + chi_2) / 2,
                    .chi_a = (chi_1 - chi_2) / 2};
}

static inline double spin_term(const Multipoles *multipoles, int i, double chi_s, double chi_a) {
    return multipoles->spinning[i] *
           (raised(chi_s, SPIN_TERMS[i].symmetric) * raised(chi_a, SPIN_TERMS[i].antisymmetric));
}

/* Of v^8 in (2,2). It is known only for a test particle, whose spin is the Kerr parameter. */
static inline double test_particle_term(Masses masses, double chi_s, double chi_a) {
    const double kerr_squared = raised((1 - 2 * masses.nu) * chi_s + masses.delta * chi_a, 2);
    return kerr_squared * (18353. / 21168 - kerr_squared / 8);
}

static inline double imaginary_33(Masses masses, const Shared *at) {
    return at->k * at->k *
           (at->chi_s * (masses.delta * (593. / 108 * masses.nu - 81. / 20)) +
            at->chi_a * (7339. / 540 * masses.nu - 81. / 20));
}

static inline double residual(Masses masses, int l, long m, double rho, double f) {
    const double power = raised(m & 1 ? rho : rho + f, l);
    return m & 1 ? masses.delta * power + f : power;
}

/* The squared modulus of a mode's other factors. The tail's is in the Note, equation 32. */
static inline double rest_squared(const Multipoles *multipoles, const Shared *at, int l, long m) {
    const double y = (double)(2 * m) * at->k;
    double product = 1;
#pragma GCC unroll 8
    for (int j = 1; j <= l; j++) {
        product *= (j * j + y * y) * (at->v_phi * at->v_phi);
    }
    const double source = (l + m) & 1 ? at->odd_source : at->even_source;
    return raised(multipoles->newtonian[l][m] * source, 2) * product *
           (2 * M_PI * y / (1 - raised(at->decay, m)));
}

/* From the sum of m^2 |h_lm|^2 over the real residuals: Note, equation 43, over nu and the
 * frequency. */
static inline double torque_from(const Multipoles *multipoles, const Shared *at, double sum) {
    const double imaginary =
        9 * rest_squared(multipoles, at, 3, 3) * raised(imaginary_33(multipoles->masses, at), 2);
    return (sum + imaginary) * (at->frequency * (-1 / (8 * M_PI * multipoles->masses.nu)));
}

/* One point at a time, with m along a vector. */

VECTORISED void eob_multipoles_hold(Multipoles *multipoles, const double chi[2]) {
    const double chi_s = (chi[0] + chi[1]) / 2;
    const double chi_a = (chi[0] - chi[1]) / 2;
    multipoles->held_chi[0] = chi[0];
    multipoles->held_chi[1] = chi[1];
#pragma GCC unroll 128
    for (int i = 0; i < SPIN_COUNT; i++) {
        multipoles->f[SPIN_TERMS[i].order][SPIN_TERMS[i].l][SPIN_TERMS[i].m] = -0.;
    }
#pragma GCC unroll 128
    for (int i = 0; i < SPIN_COUNT; i++) {
        const SpinTerm *term = &SPIN_TERMS[i];
        multipoles->f[term->order][term->l][term->m] += spin_term(multipoles, i, chi_s, chi_a);
    }
    multipoles->f[8][2][2] = test_particle_term(multipoles->masses, chi_s, chi_a);
}

static inline double held_residual(const Multipoles *multipoles, const Shared *at, int l, long m) {
    double rho = 1;
    double f = -0.;
#pragma GCC unroll 16
    for (int order = 1; order <= HIGHEST_ORDER[l].rho; order++) {
        if (order % 2 == 0) {
            const double logarithm =
                order >= FIRST_LOGARITHM ? multipoles->rho_logarithm[order][l][m] * at->log_v : -0.;
            rho += (multipoles->rho[order][l][m] + logarithm) * raised(at->v, order);
        }
        if (order <= HIGHEST_ORDER[l].f) {
            f += multipoles->f[order][l][m] * raised(at->v, order);
        }
    }
    return residual(multipoles->masses, l, m, rho, f);
}

VECTORISED double eob_torque(const Multipoles *multipoles, const double point[ORBIT_COLUMNS]) {
    const Shared at =
        shared_at(multipoles->masses, point, 1, multipoles->held_chi[0], multipoles->held_chi[1]);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (long m = 1; m <= FLUX_MAX_L; m++) {
        double of_m = -0.;
#pragma GCC unroll 8
        for (int l = FLUX_MAX_L; l >= 2; l--) {
            of_m += rest_squared(multipoles, &at, l, m) *
                    raised(held_residual(multipoles, &at, l, m), 2);
        }
        sum += (double)(m * m) * of_m;
    }
    return torque_from(multipoles, &at, sum);
}

/* Many points, which lie along a vector. What a caller does not read is never computed. */

static inline Shared set_residuals(const Multipoles *multipoles, Columns orbit, int index,
                                   ByMode residuals) {
    const double *point = orbit.values + index;
    const Shared at =
        shared_at(multipoles->masses, point, orbit.stride, point[ORBIT_CHI_1 * orbit.stride],
                  point[ORBIT_CHI_2 * orbit.stride]);
    ByMode rho;
    ByMode f;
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
        const double logarithm = term->logarithm != 0 ? term->logarithm * at.log_v : -0.;
        rho[term->l][term->m] += (multipoles->plain[i] + logarithm) * raised(at.v, term->order);
    }
#pragma GCC unroll 128
    for (int i = 0; i < SPIN_COUNT; i++) {
        const SpinTerm *term = &SPIN_TERMS[i];
        f[term->l][term->m] +=
            spin_term(multipoles, i, at.chi_s, at.chi_a) * raised(at.v, term->order);
    }
    f[2][2] += test_particle_term(multipoles->masses, at.chi_s, at.chi_a) * raised(at.v, 8);
#pragma GCC unroll 8
    for (int l = 2; l <= FLUX_MAX_L; l++) {
#pragma GCC unroll 8
        for (int m = 1; m <= FLUX_MAX_L; m++) {
            residuals[l][m] = residual(multipoles->masses, l, m, rho[l][m], f[l][m]);
        }
    }
    return at;
}

static inline double torque_at(const Multipoles *multipoles, Columns orbit, int i) {
    ByMode residuals;
    const Shared at = set_residuals(multipoles, orbit, i, residuals);
    double sum = -0.;
#pragma GCC unroll 8
    for (int m = FLUX_MAX_L; m >= 1; m--) {
#pragma GCC unroll 8
        for (int l = FLUX_MAX_L; l >= 2; l--) {
            if (l >= m) {
                sum += m * m * rest_squared(multipoles, &at, l, m) * raised(residuals[l][m], 2);
            }
        }
    }
    return torque_from(multipoles, &at, sum);
}

VECTORISED void eob_torques(const Multipoles *multipoles, Columns orbit, double *torques) {
    const int count = columns_padded_count(orbit);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        torques[i] = torque_at(multipoles, orbit, i);
    }
}

static inline void set_amplitudes(const Multipoles *multipoles, const double *calibration,
                                  Columns orbit, Columns amplitudes, int i) {
    ByMode residuals;
    const Shared at = set_residuals(multipoles, orbit, i, residuals);
#pragma GCC unroll 8
    for (int mode = 0; mode < EOB_MODES; mode++) {
        const Mode lm = EOB_MODE[mode];
        column_of(amplitudes, mode)[i] =
            sqrt(rest_squared(multipoles, &at, lm.l, lm.m)) *
            (residuals[lm.l][lm.m] + calibration[mode] * raised(at.v, CALIBRATED_ORDER[mode]));
    }
    column_of(amplitudes, IMAGINARY_33)[i] =
        sqrt(rest_squared(multipoles, &at, 3, 3)) * imaginary_33(multipoles->masses, &at);
}

VECTORISED void eob_amplitudes(const Multipoles *multipoles, const double calibration[EOB_MODES],
                               Columns orbit, Columns amplitudes) {
    const int count = columns_padded_count(orbit);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        set_amplitudes(multipoles, calibration, orbit, amplitudes, i);
    }
}
