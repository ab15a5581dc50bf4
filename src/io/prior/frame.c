#include "io/prior/frame.h"

#include <math.h>
#include <string.h>

#include "detector/network.h"
#include "io/prior/class.h"

/* It admits pi to a few digits. */
static const double ANGLE_SLACK = 2e-3;

static const Shape WHOLE_TURN = {.law = LAW_UNIFORM, .maximum = 2 * M_PI, .periodic = true};
static const Shape ANY_ZENITH = {.law = LAW_SINE, .maximum = M_PI};
static const Shape ANY_DECLINATION = {.law = LAW_COSINE, .minimum = -M_PI_2, .maximum = M_PI_2};

bool time_reference_named(const char *name, TimeReference *reference, ChorusError *error) {
    *reference = (TimeReference){.name = "geocent"};
    if (!name || same_name(name, "geocent") || same_name(name, "geocenter")) {
        return true;
    }
    Detector detector;
    if (!detector_named(name, &detector, error)) {
        return error_within(error, "expected geocent or a detector");
    }
    g_strlcpy(reference->name, detector.name, sizeof reference->name);
    memcpy(reference->position_s, detector.position_s, sizeof reference->position_s);
    return true;
}

bool is_time_key(const char *key, TimeReference *reference) {
    const size_t length = strcspn(key, "_-");
    g_autofree char *place = g_strndup(key, length);
    return same_name(key + length, "_time") &&
           time_reference_named(place, reference, &(ChorusError){0});
}

Quantity sky_angle_replaced_by(const char *key) {
    if (same_name(key, "zenith")) {
        return DEC;
    }
    return same_name(key, "azimuth") ? RA : QUANTITY_COUNT;
}

static bool has_shape(const Distribution *distribution, const Shape *wanted) {
    const Shape *shape = distribution_shape(distribution);
    return shape->law == wanted->law && fabs(shape->maximum - shape->minimum -
                                             (wanted->maximum - wanted->minimum)) < ANGLE_SLACK;
}

bool check_isotropic(const Literal *value, Quantity replaced, ChorusError *error) {
    const bool is_zenith = replaced == DEC;
    Distribution *distribution = is_call_to(value, is_zenith ? "Sine" : "Uniform")
                                     ? distribution_from_literal(value, NULL, error)
                                     : NULL;
    const bool isotropic =
        distribution && has_shape(distribution, is_zenith ? &ANY_ZENITH : &WHOLE_TURN);
    distribution_free(distribution);
    return isotropic ||
           bad_input(error,
                     "only the isotropic prior, %s, is supported; restrict ra and dec instead",
                     is_zenith ? "Sine(name='zenith')" : "Uniform(0, 2 * np.pi)");
}

bool make_sky_isotropic(Prior *prior, ChorusError *error) {
    for (Quantity angle = RA; angle <= DEC; angle++) {
        const Shape *isotropic = angle == RA ? &WHOLE_TURN : &ANY_DECLINATION;
        const Distribution *given = prior_distribution(prior, angle);
        if (given && !has_shape(given, isotropic)) {
            return bad_input(error, "%s is restricted, but zenith or azimuth has a prior as well",
                             quantity_name(angle));
        }
        if (!given &&
            !prior_add(prior, angle, distribution_create(isotropic, error), false, error)) {
            return false;
        }
    }
    return true;
}
