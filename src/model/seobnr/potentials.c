#include "model/seobnr/potentials.h"

#include <gsl/gsl_math.h>

static const double PI_SQUARED = M_PI * M_PI;

/* Khalil, equation 21, with the a_6 that Pompili calibrated to numerical relativity. */
static void set_a(double nu, Hamiltonian *h) {
    const double a3 = 2 * nu;
    const double a4 = nu * (94. / 3 - 41 * PI_SQUARED / 32);
    const double a5 = nu * (2275 * PI_SQUARED / 512 - 4237. / 60 + 128 * M_EULER / 5 +
                            256 * M_LN2 / 5 + nu * (41 * PI_SQUARED / 32 - 221. / 6));
    const double a5_log = 64 * nu / 5;
    const double a6 =
        nu * POLYNOMIAL(nu, 41.7877875, -3021.93382, 33414.4394, -169019.140, 329523.262);
    const double a6_log = -nu * (7004. / 105 + 144 * nu / 5);

    /* The reciprocal of 1 - 2 u + a3 u^3 + ..., term by term. */
    double *b = h->inverse_a;
    b[0] = 1;
    b[1] = 2;
    b[2] = 4;
    b[3] = 2 * b[2] - a3;
    b[4] = 2 * b[3] - a3 * b[1] - a4;
    h->inverse_a5[0] = 2 * b[4] - a3 * b[2] - a4 * b[1] - a5;
    h->inverse_a5[1] = -a5_log;
    h->inverse_a6[0] = 2 * h->inverse_a5[0] - a3 * b[3] - a4 * b[2] - a5 * b[1] - a6;
    h->inverse_a6[1] = 2 * h->inverse_a5[1] - a5_log * b[1] - a6_log;
}

/* Khalil, equation 23, with its one unknown term set to zero. */
static void set_d(double nu, Hamiltonian *h) {
    const double ln3 = log(3);
    const double d2 = 6 * nu;
    const double d3 = nu * (52 - 6 * nu);
    const double d4 =
        nu * (-533. / 45 - 23761 * PI_SQUARED / 1536 + 1184 * M_EULER / 15 - 6496 * M_LN2 / 15 +
              2916 * ln3 / 5 + nu * (123 * PI_SQUARED / 16 - 260));
    const double d4_log = 592 * nu / 15;
    const double d5 =
        nu * POLYNOMIAL(nu,
                        294464. / 175 - 2840 * M_EULER / 7 - 63707 * PI_SQUARED / 512 +
                            120648 * M_LN2 / 35 - 19683 * ln3 / 7,
                        67736. / 105 - 6784 * M_EULER / 15 - 326656 * M_LN2 / 21 + 58320 * ln3 / 7,
                        1069. / 3 - 205 * PI_SQUARED / 16);
    const double d5_log = -nu * (1420. / 7 + 3392 * nu / 15);

    h->d2 = d2;
    h->d3 = d3;
    h->d4[0] = d4;
    h->d4[1] = d4_log;
    /* From asking that the series times the denominator have no term in u^3, u^4 or u^5. */
    h->pade_0[0] = d4 - d3 * d3 / d2 - d2 * d2;
    h->pade_0[1] = d4_log;
    h->pade_1[0] = d3 * d4 / d2 + d2 * d3 - d5;
    h->pade_1[1] = d3 * d4_log / d2 - d5_log;
}

/* Khalil, equation 25, with its logarithms of primes summed. */
static void set_q(double nu, Hamiltonian *h) {
    h->q4[0] = nu * POLYNOMIAL(nu, 8, -6);
    h->q4[1] = nu * POLYNOMIAL(nu, 92.7110442849544, -131, 10);
    h->q4[2] = nu * POLYNOMIAL(nu, 452.542166996693, -1796.13660498019, 602.318540416564);
    h->q4[3] = nu * 147.443752990146;
    h->q4_log = nu * POLYNOMIAL(nu, 5428. / 105, -592. / 5);
    h->q6[0] = nu * POLYNOMIAL(nu, -2.78300763695006, -27. / 5, 6);
    h->q6[1] = nu * POLYNOMIAL(nu, -33.9782122170436, -89.5298327361234, 188, -14);
    h->q6[2] = nu * -11.3175085791863;
    h->q8[0] = nu * 0.121954868780449;
    h->q8[1] = nu * POLYNOMIAL(nu, 1.38977750996128, 3.33842023648322, 24. / 7, -6);
    h->q8[2] = nu * 1.48275342024365;
}

Hamiltonian eob_hamiltonian(Masses masses) {
    Hamiltonian hamiltonian = {.masses = masses};
    set_a(masses.nu, &hamiltonian);
    set_d(masses.nu, &hamiltonian);
    set_q(masses.nu, &hamiltonian);
    return hamiltonian;
}
