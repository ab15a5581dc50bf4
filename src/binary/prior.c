#include "binary/prior.h"

#include <glib.h>
#include <gsl/gsl_qrng.h>
#include <lal/Date.h>
#include <lal/TimeDelay.h>
#include <math.h>
#include <string.h>

#include "base/names.h"
#include "binary/freedoms.h"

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
            list_name(names, quantity_name(prior->constraints[i].quantity));
        }
        return bad_input(error, "the constraints on %s leave %s of the prior", names->str,
                         passed ? "under 0.01%" : "nothing");
    }
    prior->log_allowed_share = log((double)passed / tried);
    return true;
}

bool prior_finish(Prior *prior, ChorusError *error) {
    return check_freedoms(prior, error) &&
           (prior->constraint_count == 0 || measure_allowed_share(prior, error));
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
