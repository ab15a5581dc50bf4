/* The coefficients are those of the papers, to the digits that LALInference carries. */
#include "binary/remnant.h"

#include <glib.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_poly.h>

#include "binary/quantity.h"

/* The masses, as shares of the total, and the spins along the orbit. */
typedef struct {
    double x1, x2, chi1, chi2;
    double eta, delta;
    double spin; /* the total, over M^2 */
} Aligned;

static Aligned aligned_part(const Parameters *p, double tilt_1, double tilt_2) {
    Aligned b = {.x1 = p->mass_1 / (p->mass_1 + p->mass_2),
                 .x2 = p->mass_2 / (p->mass_1 + p->mass_2),
                 .chi1 = p->a_1 * cos(tilt_1),
                 .chi2 = p->a_2 * cos(tilt_2)};
    b.eta = b.x1 * b.x2;
    b.delta = b.x1 - b.x2;
    b.spin = b.x1 * b.x1 * b.chi1 + b.x2 * b.x2 * b.chi2;
    return b;
}

/* Bardeen, Press and Teukolsky, ApJ 178, 347, equation 2.21. */
double isco_radius(double spin) {
    const double a = CLAMP(spin, -1, 1);
    const double z1 = 1 + cbrt(1 - a * a) * (cbrt(1 + a) + cbrt(1 - a));
    const double z2 = sqrt(3 * a * a + z1 * z1);
    return 3 + z2 - copysign(sqrt(fmax(0, 3 - z1) * (3 + z1 + 2 * z2)), a);
}

double isco_energy(double radius) {
    return sqrt(1 - 2 / (3 * radius));
}

double isco_momentum(double radius) {
    return 2 / sqrt(27) * (1 + 2 * sqrt(3 * radius - 2));
}

/* Healy and Lousto, arXiv:1610.09713. Each term is a coefficient, for the mass or the spin, times
 * these powers of the total spin, the spins' difference and the masses' difference. */
enum { HEALY_MASS, HEALY_SPIN };
static const struct {
    int spin, spin_difference, delta;
    double coefficient[2];
} HEALY_TERMS[] = {
    {0, 0, 0, {0.951659087, 0.686732132}},       {1, 0, 0, {-0.0511301363, 0.613284976}},
    {0, 1, 1, {-0.00569897591, -0.148530075}},   {2, 0, 0, {-0.0580644933, -0.113826318}},
    {0, 2, 0, {-0.00186732281, -0.00323995784}}, {0, 0, 2, {1.99570464, 0.798011319}},
    {1, 1, 1, {0.00499137602, -0.0687823713}},   {1, 2, 0, {-0.00923776244, 0.00129103641}},
    {3, 0, 0, {-0.120577082, -0.0780143929}},    {1, 0, 2, {0.0164168385, 1.55728564}},
    {2, 1, 1, {-0.0607207285, -0.00571010557}},  {0, 3, 1, {-0.00179828653, 0.005919799}},
    {0, 4, 0, {0.000654388173, -0.00170575554}}, {4, 0, 0, {-0.156625642, -0.0588819084}},
    {2, 2, 0, {0.0103033606, -0.0101866693}},    {0, 0, 4, {2.97872857, 0.964444768}},
    {0, 1, 3, {0.00790433045, -0.11088507}},     {0, 2, 2, {0.000631241195, -0.00682082169}},
    {2, 0, 2, {0.0844776942, -0.0816482139}},
};

static double healy_series(const Aligned *b, int which) {
    const double bases[] = {b->spin, b->x2 * b->chi2 - b->x1 * b->chi1, b->delta};
    double powers[3][5] = {{1}, {1}, {1}};
    for (int i = 0; i < 3; i++) {
        for (int n = 1; n < 5; n++) {
            powers[i][n] = powers[i][n - 1] * bases[i];
        }
    }
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(HEALY_TERMS); i++) {
        sum += HEALY_TERMS[i].coefficient[which] * powers[0][HEALY_TERMS[i].spin] *
               powers[1][HEALY_TERMS[i].spin_difference] * powers[2][HEALY_TERMS[i].delta];
    }
    return gsl_pow_2(4 * b->eta) * sum;
}

/* The spin appears on both sides, through a weak term of the test-particle limit. */
static double healy_spin(const Aligned *b) {
    const double rest =
        healy_series(b, HEALY_SPIN) + b->spin * (1 + 8 * b->eta) * gsl_pow_4(b->delta);
    double spin = rest;
    double change = 1;
    for (int i = 0; i < 100 && fabs(change) > 1e-7; i++) {
        change = rest + b->eta * gsl_pow_6(b->delta) * isco_momentum(isco_radius(spin)) - spin;
        spin += change;
    }
    return spin;
}

static double healy_mass(const Aligned *b) {
    const double energy = isco_energy(isco_radius(healy_spin(b)));
    return healy_series(b, HEALY_MASS) + (1 + b->eta * (energy + 11)) * gsl_pow_6(b->delta);
}

/* Jimenez-Forteza et al., arXiv:1611.00332v2. The dependence on the effective spin is a ratio of
 * polynomials. Each coefficient is its value at equal masses times a cubic in eta, whose leading
 * terms are listed and whose last makes it 1 at eta = 1/4. */
typedef struct {
    double at_equal_masses;
    double leading[3];
} SpinTerm;

static double spin_term(const SpinTerm *term, int degree, double eta) {
    return term->at_equal_masses *
           (gsl_poly_eval(term->leading, degree, eta) +
            (1 - gsl_poly_eval(term->leading, degree, 0.25)) * gsl_pow_int(4 * eta, degree));
}

static double effective_spin(const Aligned *b) {
    return b->spin / (b->x1 * b->x1 + b->x2 * b->x2);
}

/* `terms` are those of S, S^2 and S^3 in the numerator, and of S in the denominator. */
static double spin_ratio(const Aligned *b, double constant, const SpinTerm terms[4], int degree) {
    const double s = effective_spin(b);
    const double numerator[] = {constant, spin_term(&terms[0], degree, b->eta),
                                spin_term(&terms[1], degree, b->eta),
                                spin_term(&terms[2], degree, b->eta)};
    return gsl_poly_eval(numerator, 4, s) / (1 + spin_term(&terms[3], degree, b->eta) * s);
}

static double jimenez_mass(const Aligned *b) {
    static const double UNSPUN[] = {0, 1 - 2 * M_SQRT2 / 3, 0.5609904135313374, -0.84667563764404,
                                    3.145145224278187};
    static const SpinTerm TERMS[] = {
        {0.346 * -0.2091189048177395, {1.8083565298668276, 15.738082204419655}},
        {0.211 * -0.19709136361080587, {4.271313308472851, 0}},
        {0.128 * -0.1588185739358418, {31.08987570280556, -243.6299258830685}},
        {-0.212 * 2.9852925538232014, {1.5673498395263061, -0.5808669012986468}},
    };
    const double eta = b->eta;
    const double difference = b->chi1 - b->chi2;
    const double linear = -0.09803730445895877 * eta * (1 - 3.2283713377939134 * eta) -
                          0.01978238971523653 * effective_spin(b) * (1 - 4.91667749015812 * eta);
    return 1 - gsl_poly_eval(UNSPUN, 5, eta) * spin_ratio(b, 1, TERMS, 2) -
           eta * difference * (b->delta * linear + 0.01118530335431078 * eta * eta * difference);
}

static double jimenez_spin(const Aligned *b) {
    static const double UNSPUN[] = {0, 2 * M_SQRT3, 5.24 * 3.8326341618708577,
                                    1.3 * -9.487364155598392};
    static const SpinTerm TERMS[] = {
        {-0.194 * 1.0009563702914628, {0, 4.409160174224525, 0.5118334706832706}},
        {0.0851 * 0.7877509372255369, {0, 8.77367320110712, -32.060648277652994}},
        {0.00954 * 0.6540138407185817, {0, 22.830033250479833, -153.83722669033995}},
        {-0.579 * 0.8396665722805308, {1.8804718791591157, -4.770246856212403, 0}},
    };
    const double eta = b->eta;
    const double difference = b->chi1 - b->chi2;
    const double linear =
        0.3223660562764661 * (1 + 9.332575956437443 * eta) +
        2.3170397514509933 * effective_spin(b) * eta * (1 - 3.2624649875884852 * eta);
    return b->spin + gsl_poly_eval(UNSPUN, 4, eta) / (1 + 2.88 * 2.5134875145648374 * eta) +
           spin_ratio(b, 0, TERMS, 3) +
           eta * eta * difference * (b->delta * linear - 0.059808322561702126 * eta * difference);
}

/* Hofmann, Barausse and Rezzolla, arXiv:1605.01938, with n_M = n_J = 3 and its tilt correction. */
static double hofmann_spin(const Parameters *p, const Aligned *b, double across) {
    static const double K[4][4] = {{-5.83164, 2.87025, -1.53315, -3.78893},
                                   {32.9127, -62.9901, 10.0068, 56.1926},
                                   {-136.832, 329.32, -13.2034, -252.27},
                                   {210.075, -545.35, -3.97509, 368.405}};
    const Aligned turned =
        aligned_part(p, p->tilt_1 + 0.024 * sin(p->tilt_1), p->tilt_2 + 0.024 * sin(p->tilt_2));
    const double effective = turned.spin + 0.463926 * b->eta * (turned.chi1 + turned.chi2);
    const double radius = isco_radius(effective);
    double series = 0;
    for (int i = 3; i >= 0; i--) {
        series = (series + gsl_poly_eval(K[i], 4, effective)) * b->eta;
    }
    const double orbit =
        b->eta * fabs(isco_momentum(radius) - 2 * turned.spin * (isco_energy(radius) - 1) + series);
    return sqrt(fmax(0, b->spin * b->spin + across * across + orbit * (2 * turned.spin + orbit)));
}

double remnant_mass_msun(const Parameters *parameters) {
    const Aligned b = aligned_part(parameters, parameters->tilt_1, parameters->tilt_2);
    return (parameters->mass_1 + parameters->mass_2) * (healy_mass(&b) + jimenez_mass(&b)) / 2;
}

/* The two aligned fits take the in-plane spin in quadrature: Johnson-McDaniel et al.,
 * LIGO-T1600168. */
double remnant_spin(const Parameters *parameters) {
    const Aligned b = aligned_part(parameters, parameters->tilt_1, parameters->tilt_2);
    const double across = quantity_value(CHI_PERP, parameters);
    if (isnan(across)) {
        return NAN;
    }
    return (fmin(1, hypot(healy_spin(&b), across)) + fmin(1, hypot(jimenez_spin(&b), across)) +
            fmin(1, hofmann_spin(parameters, &b, across))) /
           3;
}
