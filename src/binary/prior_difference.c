/* Whether two priors are the same, however each is written. */
#include "binary/prior.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* A distribution of an angle's cosine counts as one of the angle. Infinite where there is none. */
static double quantile_of(const Prior *prior, Quantity quantity, double probability) {
    static const Quantity ANGLES[][2] = {
        {TILT_1, COS_TILT_1}, {TILT_2, COS_TILT_2}, {THETA_JN, COS_THETA_JN}};
    for (size_t i = 0; i < G_N_ELEMENTS(ANGLES); i++) {
        const Distribution *cosine = prior_distribution(prior, ANGLES[i][1]);
        if (cosine && quantity == ANGLES[i][0]) {
            return acos(distribution_quantile(cosine, 1 - probability));
        }
        if (quantity == ANGLES[i][1]) {
            return INFINITY;
        }
    }
    const Distribution *distribution = prior_distribution(prior, quantity);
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
