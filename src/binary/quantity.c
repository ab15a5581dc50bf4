#include "binary/quantity.h"

#include <math.h>

#include "base/names.h"
#include "base/suggest.h"
#include "binary/remnant.h"

static double total_mass(const Parameters *p) {
    return p->mass_1 + p->mass_2;
}

static double mass_ratio(const Parameters *p) {
    return p->mass_2 / p->mass_1;
}

static double symmetric_mass_ratio(const Parameters *p) {
    const double eta = p->mass_1 * p->mass_2 / (total_mass(p) * total_mass(p));
    return eta > 0.25 ? 0.25 : eta; /* by rounding */
}

static double chirp_mass(const Parameters *p) {
    return total_mass(p) * pow(symmetric_mass_ratio(p), 0.6);
}

static double cos_tilt_1(const Parameters *p) {
    return cos(p->tilt_1);
}

static double cos_tilt_2(const Parameters *p) {
    return cos(p->tilt_2);
}

static double cos_theta_jn(const Parameters *p) {
    return cos(p->theta_jn);
}

static double chi_1(const Parameters *p) {
    return p->a_1 * cos(p->tilt_1);
}

static double chi_2(const Parameters *p) {
    return p->a_2 * cos(p->tilt_2);
}

/* Exactly zero for a spin against the orbit, where sin(M_PI) is not. */
static double in_plane(double magnitude, double tilt) {
    return magnitude * sin(fmin(tilt, M_PI - tilt));
}

static double chi_1_in_plane(const Parameters *p) {
    return in_plane(p->a_1, p->tilt_1);
}

static double chi_2_in_plane(const Parameters *p) {
    return in_plane(p->a_2, p->tilt_2);
}

static double chi_eff(const Parameters *p) {
    return (p->mass_1 * chi_1(p) + p->mass_2 * chi_2(p)) / total_mass(p);
}

/* Schmidt, Ohme and Hannam, arXiv:1408.1810, equation 3.4. */
static double chi_p(const Parameters *p) {
    const double first = (4 * p->mass_1 + 3 * p->mass_2) * p->mass_1;
    const double second = (4 * p->mass_2 + 3 * p->mass_1) * p->mass_2;
    if (isnan(chi_1_in_plane(p) + chi_2_in_plane(p))) {
        return NAN;
    }
    return fmax(first * chi_1_in_plane(p), second * chi_2_in_plane(p)) / fmax(first, second);
}

/* The total spin across and along the orbit, over M^2: arXiv:2409.19404, equations 11 and 12. */
static double chi_perp(const Parameters *p) {
    const double first = p->mass_1 * p->mass_1 * chi_1_in_plane(p);
    const double second = p->mass_2 * p->mass_2 * chi_2_in_plane(p);
    return hypot(first + second * cos(p->phi_12), second * sin(p->phi_12)) /
           (total_mass(p) * total_mass(p));
}

static double chi_par(const Parameters *p) {
    return (p->mass_1 * p->mass_1 * chi_1(p) + p->mass_2 * p->mass_2 * chi_2(p)) /
           (total_mass(p) * total_mass(p));
}

#define POSITIVE 0, INFINITY, 0
#define ANY -INFINITY, INFINITY, 0
#define TO_ONE 0, 1, 0
#define WITHIN_ONE -1, 1, 0
#define POLAR 0, M_PI, 0
#define PERIOD(period) -INFINITY, INFINITY, period

static const QuantityInfo QUANTITIES[QUANTITY_COUNT] = {
    [MASS_1] = {"mass_1", "$m_1$", PART_MASSES, POSITIVE, NULL},
    [MASS_2] = {"mass_2", "$m_2$", PART_MASSES, POSITIVE, NULL},
    [A_1] = {"a_1", "$a_1$", PART_SPINS, TO_ONE, NULL},
    [A_2] = {"a_2", "$a_2$", PART_SPINS, TO_ONE, NULL},
    [TILT_1] = {"tilt_1", "$\\theta_1$", PART_SPINS, POLAR, NULL},
    [TILT_2] = {"tilt_2", "$\\theta_2$", PART_SPINS, POLAR, NULL},
    [PHI_12] = {"phi_12", "$\\Delta\\phi$", PART_SPINS, PERIOD(2 * M_PI), NULL},
    [PHI_JL] = {"phi_jl", "$\\phi_{JL}$", PART_INCLINATION, PERIOD(2 * M_PI), NULL},
    [THETA_JN] = {"theta_jn", "$\\theta_{JN}$", PART_INCLINATION, POLAR, NULL},
    [PHASE] = {"phase", "$\\phi$", PART_VIEW, PERIOD(2 * M_PI), NULL},
    [PSI] = {"psi", "$\\psi$", PART_PLACE, PERIOD(M_PI), NULL},
    [RA] = {"ra", "$\\mathrm{RA}$", PART_PLACE, PERIOD(2 * M_PI), NULL},
    [DEC] = {"dec", "$\\mathrm{DEC}$", PART_PLACE, -M_PI_2, M_PI_2, 0, NULL},
    [LUMINOSITY_DISTANCE] = {"luminosity_distance", "$d_L$", PART_PLACE, POSITIVE, NULL},
    [GEOCENT_TIME] = {"geocent_time", "$t_c$", PART_PLACE, ANY, NULL},
    [CHIRP_MASS] = {"chirp_mass", "$\\mathcal{M}$", PART_MASSES, POSITIVE, chirp_mass},
    [MASS_RATIO] = {"mass_ratio", "$q$", PART_MASSES, POSITIVE, mass_ratio},
    [TOTAL_MASS] = {"total_mass", "$M$", PART_MASSES, POSITIVE, total_mass},
    [SYMMETRIC_MASS_RATIO] = {"symmetric_mass_ratio", "$\\eta$", PART_MASSES, 0, 0.25, 0,
                              symmetric_mass_ratio},
    [CHI_1] = {"chi_1", "$\\chi_1$", PART_SPINS, WITHIN_ONE, chi_1},
    [CHI_2] = {"chi_2", "$\\chi_2$", PART_SPINS, WITHIN_ONE, chi_2},
    [COS_TILT_1] = {"cos_tilt_1", "$\\cos\\theta_1$", PART_SPINS, WITHIN_ONE, cos_tilt_1},
    [COS_TILT_2] = {"cos_tilt_2", "$\\cos\\theta_2$", PART_SPINS, WITHIN_ONE, cos_tilt_2},
    [COS_THETA_JN] = {"cos_theta_jn", "$\\cos\\theta_{JN}$", PART_INCLINATION, WITHIN_ONE,
                      cos_theta_jn},
    [CHI_EFF] = {"chi_eff", "$\\chi_\\mathrm{eff}$", PART_SPINS, WITHIN_ONE, chi_eff},
    [CHI_P] = {"chi_p", "$\\chi_p$", PART_SPINS, TO_ONE, chi_p},
    [CHI_PERP] = {"chi_perp", "$\\chi_\\perp$", PART_SPINS, TO_ONE, chi_perp},
    [CHI_PAR] = {"chi_par", "$\\chi_\\parallel$", PART_SPINS, WITHIN_ONE, chi_par},
    [CHI_1_IN_PLANE] = {"chi_1_in_plane", "$\\chi_{1\\perp}$", PART_SPINS, TO_ONE, chi_1_in_plane},
    [CHI_2_IN_PLANE] = {"chi_2_in_plane", "$\\chi_{2\\perp}$", PART_SPINS, TO_ONE, chi_2_in_plane},
    [IOTA] = {"iota", "$\\iota$", PART_VIEW, POLAR, NULL},
    [SPIN_1X] = {"spin_1x", "$S_{1x}$", PART_VIEW, WITHIN_ONE, NULL},
    [SPIN_1Y] = {"spin_1y", "$S_{1y}$", PART_VIEW, WITHIN_ONE, NULL},
    [SPIN_1Z] = {"spin_1z", "$S_{1z}$", PART_SPINS, WITHIN_ONE, chi_1},
    [SPIN_2X] = {"spin_2x", "$S_{2x}$", PART_VIEW, WITHIN_ONE, NULL},
    [SPIN_2Y] = {"spin_2y", "$S_{2y}$", PART_VIEW, WITHIN_ONE, NULL},
    [SPIN_2Z] = {"spin_2z", "$S_{2z}$", PART_SPINS, WITHIN_ONE, chi_2},
    [REDSHIFT] = {"redshift", "$z$", PART_PLACE, POSITIVE, NULL},
    [COMOVING_DISTANCE] = {"comoving_distance", "$d_C$", PART_PLACE, POSITIVE, NULL},
    [MASS_1_SOURCE] = {"mass_1_source", "$m_1^\\mathrm{source}$", PART_PLACE, POSITIVE, NULL},
    [MASS_2_SOURCE] = {"mass_2_source", "$m_2^\\mathrm{source}$", PART_PLACE, POSITIVE, NULL},
    [CHIRP_MASS_SOURCE] = {"chirp_mass_source", "$\\mathcal{M}^\\mathrm{source}$", PART_PLACE,
                           POSITIVE, NULL},
    [TOTAL_MASS_SOURCE] = {"total_mass_source", "$M^\\mathrm{source}$", PART_PLACE, POSITIVE, NULL},
    /* PESummary's names for fits to the spins as they are at the reference frequency. */
    [FINAL_MASS] = {"final_mass_non_evolved", "$M_f$", PART_SPINS, POSITIVE, remnant_mass_msun},
    [FINAL_SPIN] = {"final_spin_non_evolved", "$a_f$", PART_SPINS, TO_ONE, remnant_spin},
};

const QuantityInfo *quantity_info(Quantity quantity) {
    return &QUANTITIES[quantity];
}

const char *quantity_name(Quantity quantity) {
    return QUANTITIES[quantity].name;
}

Quantity quantity_named(const char *name) {
    Quantity quantity = 0;
    while (quantity < QUANTITY_COUNT && !same_name(name, QUANTITIES[quantity].name)) {
        quantity++;
    }
    return quantity;
}

const char *nearest_quantity_name(const char *typed) {
    Suggestion suggestion = {.typed = typed};
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        suggestion_offer(&suggestion, quantity_name(quantity));
    }
    return suggestion.nearest;
}

double quantity_value(Quantity quantity, const Parameters *parameters) {
    if (QUANTITIES[quantity].from_parameters) {
        return QUANTITIES[quantity].from_parameters(parameters);
    }
    const union {
        Parameters named;
        double listed[PARAMETER_COUNT];
    } fields = {*parameters};
    return (int)quantity < PARAMETER_COUNT ? fields.listed[quantity] : NAN;
}
