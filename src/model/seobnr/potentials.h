/* The radial potentials of the Hamiltonian in the co-precessing frame: appendix A of Ramos-Buades.
 * Everything is inline, so that a loop over radii vectorises. */
#pragma once

#include "base/vector.h"
#include "model/seobnr/dual.h"
#include "model/seobnr/masses.h"

/* The series of the potentials without spin. Where a pair stands, the second multiplies ln u. */
typedef struct {
    Masses masses;
    double inverse_a[5], inverse_a5[2], inverse_a6[2]; /* the Taylor series of 1/A_noS */
    double d2, d3, d4[2];                              /* that of D_noS */
    double pade_0[2], pade_1[2];                       /* the start of its Pade denominator */
    double q4[4], q4_log, q6[3], q8[3];                /* Q_noS, by its power of p_r */
} Hamiltonian;

Hamiltonian eob_hamiltonian(Masses masses);

/* The dimensionless spins, as far as the orbit feels them. */
typedef struct {
    double along_normal[2];   /* chi_i . l_N */
    double along_momentum[2]; /* chi_i . L / |L| */
    double square[2];         /* chi_i . chi_i */
    double product;           /* chi_1 . chi_2 */
} Spins;

/* Products of a_+ and a_-, where a_+- = X_1 chi_1 +- X_2 chi_2. */
typedef struct {
    double pp, pm, mm;
} SpinProducts;

/* The coefficients that spins add. Each array runs through consecutive powers of u. */
typedef struct {
    double kerr;       /* a_+^2 */
    double kerr_along; /* (a_+ . L / |L|)^2 */
    double a[3], b_p[3], b_np[2], q4;
    double odd_1[4], odd_3[2], odd_5; /* of H_odd, by its power of p_phi */
} Couplings;

/* H_eff = p_phi (odd_1 + odd_3 p_phi^2 + odd_5 p_phi^4)
 *         + sqrt(a (1 + angular p_phi^2 + radial p_r^2 + q4 p_r^4 + q6 p_r^6 + q8 p_r^8)),
 * where p_r is the tortoise momentum, xi times the one conjugate to r. */
typedef struct {
    double u, xi;
    Dual odd_1, odd_3, odd_5;
    Dual a, angular, radial, q4, q6, q8;
} Potentials;

/* The spin-orbit parameter that was calibrated to numerical relativity (Pompili). */
static inline double calibrated_d_so(double nu, double plus, double minus) {
    const double constant =
        POLYNOMIAL(nu, -37.6897780220529, -177.334831768076, 679.521769948995, 478.546231305475);
    const double without_minus = POLYNOMIAL(
        plus, constant, POLYNOMIAL(nu, 49.6299175121658, -90.5790079104259, -201.905934468847),
        18.1783435552183 - 42.7601129678844 * nu, -7.58458103577458);
    const double linear =
        POLYNOMIAL(plus, POLYNOMIAL(nu, -39.742317057316, 472.431937787377, -1254.66845939312),
                   -85.8036338010274 + 362.767393298729 * nu, -10.5225438990315);
    const double quadratic = 69.5461667822545 - 238.430383378296 * nu - 17.2294679794015 * plus;
    return POLYNOMIAL(minus, without_minus, linear, quadratic, -7.71251231383957);
}

static inline double weighted(SpinProducts products, double pp, double pm, double mm) {
    return pp * products.pp + pm * products.pm + mm * products.mm;
}

/* Equations A6a to A6e. `whole` holds products of the whole vectors, and `radial` those of their
 * components along the separation, averaged over an orbit. */
static inline void set_even_couplings(Masses masses, SpinProducts whole, SpinProducts radial,
                                      Couplings *c) {
    const double nu = masses.nu;
    const double delta = masses.delta;
    c->a[0] = 2 * radial.pp;
    c->a[1] = weighted(whole, 9. / 8, -5. / 4 * delta, (1 + 4 * nu) / 8) +
              weighted(radial, (7 * nu - 31) / 4, 33. / 8 * delta, -(3 + 4 * nu) / 8);
    c->a[2] = weighted(whole, -25. / 64 * (9 + 7 * nu), 39. / 32 * delta * (3 - 2 * nu),
                       3. / 64 * POLYNOMIAL(nu, -3, -27, 28)) +
              weighted(radial, POLYNOMIAL(nu, 561, 2870, -264) / 192, delta * (68 * nu - 1) / 4,
                       POLYNOMIAL(nu, -171, 1166, -328) / 64);
    c->b_p[0] = -radial.pp;
    c->b_p[1] = weighted(radial, -(15 + 28 * nu) / 16, 3. / 4 * delta, 3. / 16 * (1 - 4 * nu));
    c->b_p[2] = weighted(radial, POLYNOMIAL(nu, 375, -1610, 264) / 192, -delta * (43 + 98 * nu) / 8,
                         POLYNOMIAL(nu, 219, -1090, 152) / 64);
    c->b_np[0] = weighted(whole, 45. / 16 + 3 * nu, -21. / 8 * delta, 3. / 16 * (4 * nu - 1));
    c->b_np[1] = weighted(whole, -(861 + 1171 * nu) / 64, delta * (449 + 26 * nu) / 32,
                          POLYNOMIAL(nu, -37, 115, 4) / 64);
    c->q4 = weighted(whole, 5. / 32 * POLYNOMIAL(nu, 5, 33, -32), 5. / 16 * delta * (18 * nu - 1),
                     -15. / 32 * POLYNOMIAL(nu, 1, -5, 4));
}

/* The gyro-gravitomagnetic factors (Khalil, equation 28), the calibration term (A2) and the term
 * cubic in spin (A3). `plus` is a_+ along L, and `minus` is delta times a_- along L. */
static inline void set_odd_couplings(Masses masses, double plus, double minus, double d_so,
                                     SpinProducts whole, SpinProducts radial, Couplings *c) {
    const double nu = masses.nu;
    const double delta = masses.delta;
    c->odd_1[0] = plus * 7 / 4 + minus / 4;
    c->odd_1[1] = plus * ((23 * nu - 3) / 32) + minus * ((11 * nu + 3) / 32);
    c->odd_1[2] =
        plus * (POLYNOMIAL(nu, -5. / 64, -177. / 32, 109. / 192) - whole.pp / 4 +
                5. / 24 * delta * whole.pm - 3. / 4 * radial.pp - 5. / 3 * delta * radial.pm) +
        minus * (POLYNOMIAL(nu, 5. / 64, -1. / 32, 103. / 192) + 1. / 24 * whole.pp +
                 5. / 12 * radial.pp);
    c->odd_1[3] = plus * nu * d_so;
    c->odd_3[0] = plus * (-(15 + 45 * nu) / 32) + minus * ((15 - 9 * nu) / 32);
    c->odd_3[1] = plus * (POLYNOMIAL(nu, 59. / 256, -267. / 128, -1591. / 768) - radial.pp / 4 +
                          delta * radial.pm / 2) +
                  minus * (POLYNOMIAL(nu, -59. / 256, -35. / 128, -613. / 768) - radial.pp / 4);
    c->odd_5 = plus * (POLYNOMIAL(nu, 105, 150, 345) / 256) +
               minus * (POLYNOMIAL(nu, -105, -90, 75) / 256);
}

static inline Couplings eob_couplings(Masses masses, Spins spins) {
    const double x1 = masses.fraction[0];
    const double x2 = masses.fraction[1];
    const double own_1 = x1 * x1 * spins.square[0];
    const double own_2 = x2 * x2 * spins.square[1];
    const double mixed = 2 * masses.nu * spins.product;
    const SpinProducts whole = {own_1 + own_2 + mixed, own_1 - own_2, own_1 + own_2 - mixed};

    /* Equation A7. */
    const double plus = x1 * spins.along_normal[0] + x2 * spins.along_normal[1];
    const double minus = x1 * spins.along_normal[0] - x2 * spins.along_normal[1];
    const SpinProducts radial = {(whole.pp - plus * plus) / 2, (whole.pm - plus * minus) / 2,
                                 (whole.mm - minus * minus) / 2};

    const double plus_l = x1 * spins.along_momentum[0] + x2 * spins.along_momentum[1];
    const double minus_l = x1 * spins.along_momentum[0] - x2 * spins.along_momentum[1];
    Couplings couplings = {.kerr = whole.pp, .kerr_along = plus_l * plus_l};
    set_even_couplings(masses, whole, radial, &couplings);
    set_odd_couplings(masses, plus_l, masses.delta * minus_l,
                      calibrated_d_so(masses.nu, plus, minus), whole, radial, &couplings);
    return couplings;
}

/* The (1,5) Pade approximant, with ln u held as a coefficient. If 1/A = sum of b_k u^k, its
 * numerator is b_5 - b_6 u, and its denominator that times 1/A, cut after u^5. */
static inline Dual spinless_a(const Hamiltonian *h, double u, double log_u) {
    const Dual b5 = dual_logarithmic(log_u, h->inverse_a5[0], h->inverse_a5[1]);
    const Dual b6 = dual_logarithmic(log_u, h->inverse_a6[0], h->inverse_a6[1]);
    const Dual numerator = dual_plus(b5, -1, dual_shifted(u, 1, b6));
    const Dual denominator = dual_sum(dual_product(numerator, dual_series(u, 0, 5, h->inverse_a)),
                                      dual_shifted(u, 5, dual_product(b5, b5)));
    return dual_product(numerator, dual_inverse(denominator));
}

/* The (2,3) Pade approximant. Its numerator is its denominator times 1 + d_2 u^2, cut after u^2. */
static inline Dual spinless_d(const Hamiltonian *h, double u, double log_u) {
    const Dual d4 = dual_logarithmic(log_u, h->d4[0], h->d4[1]);
    const Dual q0 = dual_logarithmic(log_u, h->pade_0[0], h->pade_0[1]);
    const Dual q1 = dual_logarithmic(log_u, h->pade_1[0], h->pade_1[1]);
    const Dual q2 = dual_scaled(-1 / h->d2, dual_plus(dual_product(d4, q0), h->d3, q1));
    const Dual q3 = dual_plus(dual_scaled(-h->d3, q0), -h->d2, q1);
    const Dual shared = dual_sum(q0, dual_shifted(u, 1, dual_sum(q1, dual_shifted(u, 1, q2))));
    return dual_product(dual_plus(shared, h->d2, dual_shifted(u, 2, q0)),
                        dual_inverse(dual_sum(shared, dual_shifted(u, 3, q3))));
}

/* Khalil, equation 25. Each power of p_r ends with a tail term, at a half-integer power of u. */
static inline void set_spinless_q(const Hamiltonian *h, double u, double log_u, Potentials *p) {
    const double root_u = sqrt(u);
    const Dual root = {root_u, root_u / 2};
    const Dual logarithm = dual_logarithmic(log_u, 0, h->q4_log);
    p->q4 = dual_sum(dual_series(u, 2, 3, h->q4),
                     dual_shifted(u, 4, dual_plus(logarithm, h->q4[3], root)));
    p->q6 = dual_plus(dual_series(u, 2, 2, h->q6), h->q6[2], dual_shifted(u, 3, root));
    p->q8 = dual_plus(dual_series(u, 1, 2, h->q8), h->q8[2], dual_shifted(u, 2, root));
}

/* Equations A1, A4 and A5, with xi from equation 44 of Khalil. */
static inline Potentials eob_potentials(const Hamiltonian *h, const Couplings *c, double r) {
    const double u = 1 / r;
    const double log_u = -log(r);
    const Dual one = {1, 0};
    const Dual a = spinless_a(h, u, log_u);
    const Dual d = spinless_d(h, u, log_u);
    const Dual kerr = SERIES(u, 2, c->kerr);
    const Dual a_kerr = dual_sum(a, kerr);
    const Dual over_kerr = dual_inverse(dual_sum(one, SERIES(u, 2, c->kerr, 2 * c->kerr)));
    const Dual xi_ratio = dual_product(a_kerr, dual_inverse(dual_sum(one, kerr)));
    const Dual over_xi2 = dual_inverse(dual_product(d, dual_product(xi_ratio, xi_ratio)));

    Potentials p = {.u = u, .xi = sqrt(d.value) * xi_ratio.value};
    p.odd_1 = dual_product(dual_series(u, 3, 4, c->odd_1), over_kerr);
    p.odd_3 = dual_product(dual_series(u, 5, 2, c->odd_3), over_kerr);
    p.odd_5 = dual_product(SERIES(u, 7, c->odd_5), over_kerr);
    p.a = dual_product(dual_sum(a_kerr, dual_series(u, 3, 3, c->a)), over_kerr);

    const Dual b_p = dual_sum(one, dual_series(u, 2, 3, c->b_p));
    const Dual b_npa = dual_product(SERIES(u, 2, -1, -2), over_kerr);
    p.angular = dual_shifted(u, 2, dual_plus(b_p, c->kerr_along, b_npa));
    const Dual b_np_spin = dual_sum(kerr, dual_series(u, 3, 2, c->b_np));
    p.radial = dual_product(dual_sum(dual_product(a, d), b_np_spin), over_xi2);

    set_spinless_q(h, u, log_u, &p);
    p.q4 = dual_plus(p.q4, c->q4, dual_shifted(u, 3, dual_product(over_xi2, over_xi2)));
    return p;
}
