#include "binary/prior.h"

#include <glib.h>
#include <gsl/gsl_qrng.h>
#include <lal/Date.h>
#include <lal/TimeDelay.h>
#include <math.h>
#include <string.h>

/* The allowed share is counted on Halton points. Where few pass, more are tried. */
enum { USUAL_POINTS = 1 << 16, MOST_POINTS = 1 << 20, WANTED_PASSES = 2000, FEWEST_PASSES = 100 };

struct Prior {
    Cosmology *cosmology;
    Distribution *distributions[QUANTITY_COUNT];
    bool is_default[QUANTITY_COUNT];
    int constraint_count;
    Constraint constraints[QUANTITY_COUNT];
    double log_allowed_share;
    TimeReference time_reference;
    char time_name[16];
};

Prior *prior_create(Cosmology *cosmology) {
    Prior *prior = g_new0(Prior, 1);
    prior->cosmology = cosmology;
    prior_set_time_reference(prior, &(TimeReference){.name = "geocent"});
    return prior;
}

void prior_set_time_reference(Prior *prior, const TimeReference *reference) {
    prior->time_reference = *reference;
    g_snprintf(prior->time_name, sizeof prior->time_name, "%s_time", reference->name);
}

const TimeReference *prior_time_reference(const Prior *prior) {
    return &prior->time_reference;
}

const char *prior_parameter_name(const Prior *prior, Quantity quantity) {
    return quantity == GEOCENT_TIME ? prior->time_name : quantity_name(quantity);
}

double prior_time_delay_s(const Prior *prior, const Parameters *parameters) {
    const double *position_s = prior->time_reference.position_s;
    const double position_m[3] = {position_s[0] * LAL_C_SI, position_s[1] * LAL_C_SI,
                                  position_s[2] * LAL_C_SI};
    LIGOTimeGPS time;
    if (position_s[0] == 0 || isnan(parameters->geocent_time) ||
        !XLALGPSSetREAL8(&time, parameters->geocent_time)) {
        return 0;
    }
    return XLALTimeDelayFromEarthCenter(position_m, parameters->ra, parameters->dec, &time);
}

void prior_free(Prior *prior) {
    if (!prior) {
        return;
    }
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        distribution_free(prior->distributions[i]);
    }
    cosmology_free(prior->cosmology);
    g_free(prior);
}

bool prior_add(Prior *prior, Quantity quantity, Distribution *distribution, bool is_default,
               ChorusError *error) {
    distribution_free(prior->distributions[quantity]);
    prior->distributions[quantity] = distribution;
    prior->is_default[quantity] = is_default;
    if (quantity > COS_THETA_JN) {
        return bad_input(error, "a prior on this quantity is not supported; give one on the "
                                "detector-frame masses, a_1, tilt_1 or chi_1, theta_jn and "
                                "luminosity_distance instead");
    }
    const QuantityInfo *info = quantity_info(quantity);
    if (isinf(info->maximum) && info->minimum == 0 && distribution_maximum(distribution) <= 0) {
        return bad_input(error, "it must be positive");
    }
    return distribution_confine(distribution, info->minimum, info->maximum, error);
}

bool prior_constrain(Prior *prior, Constraint constraint, ChorusError *error) {
    if (quantity_info(constraint.quantity)->part > PART_INCLINATION) {
        return bad_input(error, "a Constraint that involves the phase, distance, time, sky "
                                "position or polarisation is not supported");
    }
    if (!(constraint.minimum < constraint.maximum)) {
        return bad_input(error, "the range is empty: minimum %g is not below maximum %g",
                         constraint.minimum, constraint.maximum);
    }
    if (prior_constraint(prior, constraint.quantity)) {
        return bad_input(error, "it has a Constraint already");
    }
    prior->constraints[prior->constraint_count++] = constraint;
    return true;
}

/* Quantities that describe the same freedom, and the sets of them that fix it exactly once. */
typedef struct {
    uint64_t choices[10];
    const char *advice;
} Freedom;

#define ONE(a) (UINT64_C(1) << (a))
#define TWO(a, b) (ONE(a) | ONE(b))
#define WITH_A_RATIO(a) TWO(a, MASS_RATIO), TWO(a, SYMMETRIC_MASS_RATIO)

static const Freedom FREEDOMS[] = {
    {{TWO(MASS_1, MASS_2), WITH_A_RATIO(CHIRP_MASS), WITH_A_RATIO(TOTAL_MASS), WITH_A_RATIO(MASS_1),
      WITH_A_RATIO(MASS_2)},
     "mass_1 and mass_2, or one mass and one mass ratio; the others may be a Constraint"},
    {{TWO(A_1, TILT_1), TWO(A_1, COS_TILT_1), ONE(CHI_1)},
     "a_1 with tilt_1 or cos_tilt_1, or chi_1 alone"},
    {{TWO(A_2, TILT_2), TWO(A_2, COS_TILT_2), ONE(CHI_2)},
     "a_2 with tilt_2 or cos_tilt_2, or chi_2 alone"},
    {{ONE(THETA_JN), ONE(COS_THETA_JN)}, "either theta_jn or cos_theta_jn"},
    {{ONE(PHI_12)}, "phi_12"},
    {{ONE(PHI_JL)}, "phi_jl"},
    {{ONE(PHASE)}, "phase"},
    {{ONE(PSI)}, "psi"},
    {{ONE(RA)}, "ra"},
    {{ONE(DEC)}, "dec"},
    {{ONE(LUMINOSITY_DISTANCE)}, "luminosity_distance"},
    {{ONE(GEOCENT_TIME)}, "geocent_time, or trigger-time and deltaT"},
};

static bool check_freedom(const Prior *prior, const Freedom *freedom, ChorusError *error) {
    uint64_t members = 0;
    for (const uint64_t *choice = freedom->choices; *choice; choice++) {
        members |= *choice;
    }
    uint64_t given = 0;
    g_autoptr(GString) names = g_string_new(NULL);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (members & ONE(quantity) && prior->distributions[quantity]) {
            g_string_append_printf(names, "%s%s", given ? ", " : "", quantity_name(quantity));
            given |= ONE(quantity);
        }
    }
    bool too_few = false;
    for (const uint64_t *choice = freedom->choices; *choice; choice++) {
        if (*choice == given) {
            return true;
        }
        too_few |= (given & ~*choice) == 0;
    }
    if (!given) {
        return bad_input(error, "the prior under-determines the binary: give %s", freedom->advice);
    }
    return bad_input(error, "the prior %s-determines the binary with %s: give %s",
                     too_few ? "under" : "over", names->str, freedom->advice);
}

/* The binary at these cumulative probabilities, one for each distribution up to `last_part`. */
static Parameters parameters_at(const Prior *prior, Part last_part, const double *probabilities) {
    Point point = point_unknown();
    for (Quantity quantity = 0; quantity <= COS_THETA_JN; quantity++) {
        const Distribution *distribution = prior->distributions[quantity];
        if (distribution && quantity_info(quantity)->part <= last_part) {
            point.value[quantity] = distribution_quantile(distribution, *probabilities++);
        }
    }
    Parameters parameters = parameters_from_point(&point, NAN);
    parameters.geocent_time -= prior_time_delay_s(prior, &parameters);
    return parameters;
}

static bool measure_allowed_share(Prior *prior, ChorusError *error) {
    Part last_part = PART_MASSES;
    for (int i = 0; i < prior->constraint_count; i++) {
        last_part = MAX(last_part, quantity_info(prior->constraints[i].quantity)->part);
    }
    gsl_qrng *sequence =
        gsl_qrng_alloc(gsl_qrng_halton, last_part == PART_MASSES ? 2 : PARAMETER_COUNT);
    int tried = 0;
    int passed = 0;
    for (; tried < USUAL_POINTS || (passed < WANTED_PASSES && tried < MOST_POINTS); tried++) {
        double probabilities[PARAMETER_COUNT];
        gsl_qrng_get(sequence, probabilities);
        const Parameters parameters = parameters_at(prior, last_part, probabilities);
        passed += prior_allows(prior, &parameters);
    }
    gsl_qrng_free(sequence);
    if (passed < FEWEST_PASSES) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (int i = 0; i < prior->constraint_count; i++) {
            g_string_append_printf(names, "%s%s", i ? ", " : "",
                                   quantity_name(prior->constraints[i].quantity));
        }
        return bad_input(error, "the constraints on %s leave %s of the prior", names->str,
                         passed ? "under 0.01%" : "nothing");
    }
    prior->log_allowed_share = log((double)passed / tried);
    return true;
}

bool prior_finish(Prior *prior, ChorusError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(FREEDOMS); i++) {
        if (!check_freedom(prior, &FREEDOMS[i], error)) {
            return false;
        }
    }
    return prior->constraint_count == 0 || measure_allowed_share(prior, error);
}

const Distribution *prior_distribution(const Prior *prior, Quantity quantity) {
    return prior->distributions[quantity];
}

const Constraint *prior_constraint(const Prior *prior, Quantity quantity) {
    for (int i = 0; i < prior->constraint_count; i++) {
        if (prior->constraints[i].quantity == quantity) {
            return &prior->constraints[i];
        }
    }
    return NULL;
}

bool prior_is_default(const Prior *prior, Quantity quantity) {
    return prior->is_default[quantity];
}

const Cosmology *prior_cosmology(const Prior *prior) {
    return prior->cosmology;
}

bool prior_allows(const Prior *prior, const Parameters *parameters) {
    for (int i = 0; i < prior->constraint_count; i++) {
        const Constraint *constraint = &prior->constraints[i];
        const double value = quantity_value(constraint->quantity, parameters);
        if (!(value > constraint->minimum && value < constraint->maximum)) {
            return false;
        }
    }
    return true;
}

double prior_log_allowed_share(const Prior *prior) {
    return prior->log_allowed_share;
}

static double bilby_density(const Distribution *distribution, double value) {
    const double density = distribution_density(distribution, value);
    const Law law = distribution_shape(distribution)->law;
    if (density > 0 && (law == LAW_SINE || law == LAW_COSINE)) {
        return (law == LAW_SINE ? sin(value) : cos(value)) / 2;
    }
    return density;
}

double prior_log_density(const Prior *prior, const Parameters *parameters) {
    if (!prior_allows(prior, parameters)) {
        return -INFINITY;
    }
    double sum = -prior->log_allowed_share;
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const Distribution *distribution = prior->distributions[quantity];
        if (distribution && !distribution_is_fixed(distribution)) {
            const bool is_time = quantity == GEOCENT_TIME;
            const double value = quantity_value(quantity, parameters) +
                                 (is_time ? prior_time_delay_s(prior, parameters) : 0);
            const double inside = CLAMP(value, distribution_minimum(distribution),
                                        distribution_maximum(distribution));
            /* A value on an edge can round to just beyond it on its way through Parameters. */
            const bool rounded = fabs(value - inside) < (is_time ? 1e-6 : 1e-12);
            sum += log(bilby_density(distribution, rounded ? inside : value));
        }
    }
    return sum;
}

Parameters prior_quantile(const Prior *prior, const double probabilities[PARAMETER_COUNT]) {
    return parameters_at(prior, PART_PLACE, probabilities);
}

Parameters prior_draw(const Prior *prior, Random *random) {
    Parameters parameters;
    do {
        double probabilities[PARAMETER_COUNT];
        for (int i = 0; i < PARAMETER_COUNT; i++) {
            probabilities[i] = random_uniform(random);
        }
        parameters = prior_quantile(prior, probabilities);
    } while (!prior_allows(prior, &parameters));
    return parameters;
}

/* A distribution of an angle's cosine counts as one of the angle. Infinite where there is none. */
static double quantile_of(const Prior *prior, Quantity quantity, double probability) {
    static const Quantity ANGLES[][2] = {
        {TILT_1, COS_TILT_1}, {TILT_2, COS_TILT_2}, {THETA_JN, COS_THETA_JN}};
    for (size_t i = 0; i < G_N_ELEMENTS(ANGLES); i++) {
        const Distribution *cosine = prior->distributions[ANGLES[i][1]];
        if (cosine && quantity == ANGLES[i][0]) {
            return acos(distribution_quantile(cosine, 1 - probability));
        }
        if (quantity == ANGLES[i][1]) {
            return INFINITY;
        }
    }
    const Distribution *distribution = prior->distributions[quantity];
    return distribution ? distribution_quantile(distribution, probability) : INFINITY;
}

Quantity prior_difference(const Prior *first, const Prior *second) {
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const Constraint *one = prior_constraint(first, quantity);
        const Constraint *other = prior_constraint(second, quantity);
        bool differs = one && other
                           ? one->minimum != other->minimum || one->maximum != other->maximum
                           : one != other;
        differs |= strcmp(prior_parameter_name(first, quantity),
                          prior_parameter_name(second, quantity)) != 0;
        /* The slack admits pi to a few digits, and the two forms of Planck15. */
        const double slack =
            1e-3 * (quantile_of(first, quantity, 0.99) - quantile_of(first, quantity, 0.01));
        for (int percent = 1; percent < 100; percent += 14) {
            const double mine = quantile_of(first, quantity, percent / 100.0);
            const double theirs = quantile_of(second, quantity, percent / 100.0);
            differs |= mine != theirs && !(fabs(mine - theirs) <= slack);
        }
        if (differs) {
            return quantity;
        }
    }
    return QUANTITY_COUNT;
}
