/* The Hamiltonian (Ramos-Buades, equations 8 and A1) and what follows from its derivatives.
 * Momenta and forces are per reduced mass. */
#pragma once

#include "model/seobnr/potentials.h"

/* The conservative motion at one point of phase space. */
typedef struct {
    double energy;    /* H_EOB */
    double even;      /* the square root in H_eff */
    double frequency; /* dphi/dt */
    double velocity;  /* dr/dt */
    double force;     /* dp_r/dt */
} Motion;

static inline Dual odd_per_p_phi(const Potentials *p, double p_phi) {
    return dual_plus(p->odd_1, p_phi * p_phi, dual_plus(p->odd_3, p_phi * p_phi, p->odd_5));
}

/* The terms under the square root that have no p_phi, before the factor a. */
static inline Dual radial_terms(const Potentials *p, double p_r) {
    const double square = p_r * p_r;
    const Dual q = dual_plus(p->q4, square, dual_plus(p->q6, square, p->q8));
    return dual_plus((Dual){1, 0}, square, dual_plus(p->radial, square, q));
}

/* dQ/dp_r */
static inline double q_slope(const Potentials *p, double p_r) {
    return p_r * p_r * p_r *
           POLYNOMIAL(p_r * p_r, 4 * p->q4.value, 6 * p->q6.value, 8 * p->q8.value);
}

static inline Motion eob_motion(const Potentials *p, double nu, double p_r, double p_phi) {
    const Dual odd = dual_scaled(p_phi, odd_per_p_phi(p, p_phi));
    const Dual square =
        dual_product(p->a, dual_plus(radial_terms(p, p_r), p_phi * p_phi, p->angular));
    const double even = sqrt(square.value);
    const double energy = sqrt(1 + 2 * nu * (odd.value + even - 1));

    /* dH = (2 even d(odd) + d(square)) / (2 even energy) */
    const double scale = 1 / (2 * even * energy);
    const double odd_by_p_phi =
        POLYNOMIAL(p_phi * p_phi, p->odd_1.value, 3 * p->odd_3.value, 5 * p->odd_5.value);
    return (Motion){
        .energy = energy,
        .even = even,
        .frequency = 2 * scale * (even * odd_by_p_phi + p->a.value * p->angular.value * p_phi),
        .velocity = p->xi * scale * p->a.value * (2 * p->radial.value * p_r + q_slope(p, p_r)),
        .force = p->xi * scale * p->u * (2 * even * odd.slope + square.slope)};
}

/* The two functions below invert the motion, with its small terms held at a guess. Repeating them
 * converges (Nagar and Rettegno, arXiv:1805.03891). */

/* The p_r that gives this dr/dt. */
static inline double eob_p_r_for(const Potentials *p, Motion guess, double guessed_p_r,
                                 double velocity) {
    const double needed = 2 * guess.even * guess.energy * velocity / (p->xi * p->a.value);
    return (needed - q_slope(p, guessed_p_r)) / (2 * p->radial.value);
}

/* The p_phi that gives this conservative dp_r/dt: the root of a quadratic. NaN if it has none. */
static inline double eob_p_phi_for(const Potentials *p, Motion guess, double p_r,
                                   double guessed_p_phi, double force) {
    const double quadratic = dual_product(p->a, p->angular).slope;
    const double linear = 2 * guess.even * odd_per_p_phi(p, guessed_p_phi).slope;
    const double constant = dual_product(p->a, radial_terms(p, p_r)).slope -
                            2 * guess.even * guess.energy * force / (p->xi * p->u);
    return (sqrt(linear * linear - 4 * quadratic * constant) - linear) / (2 * quadratic);
}
