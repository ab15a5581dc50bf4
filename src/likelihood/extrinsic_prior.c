#include "likelihood/extrinsic_prior.h"

#include <math.h>
#include <string.h>

#include "base/vector3.h"

/* An unbounded prior is cut where this much of it lies beyond. */
static const double NEGLECTED_TAIL = 1e-12;
/* In standard deviations: about where the density leaves the range of a float. */
static const double GAUSSIAN_REACH = 12;
/* Narrower priors than these are left to the sampler. */
static const double NARROW_SHARE_OF_PERIOD = 0.1;
static const double NARROW_SHARE_OF_SKY = 0.05;
static const double NARROW_TIME_S = 0.005;
static const double RELAXED_TIME_S = 0.1;

static double lower_end(const Distribution *distribution) {
    const double end = distribution_minimum(distribution);
    return isfinite(end) ? end : distribution_quantile(distribution, NEGLECTED_TAIL);
}

static double upper_end(const Distribution *distribution) {
    const double end = distribution_maximum(distribution);
    return isfinite(end) ? end : distribution_quantile(distribution, 1 - NEGLECTED_TAIL);
}

static double bulk_width(const Prior *prior, Quantity quantity) {
    const Distribution *distribution = prior_distribution(prior, quantity);
    return distribution_quantile(distribution, 0.99) - distribution_quantile(distribution, 0.01);
}

static double period_of(Quantity angle) {
    return quantity_info(angle)->period;
}

/* Sums the density over the angle's images, until the sum reaches `enough`; leaves the angle at
 * the last of them. */
static double sum_over_images(const Prior *prior, Quantity quantity, double enough, double *angle) {
    const Distribution *distribution = prior_distribution(prior, quantity);
    const double period = period_of(quantity);
    const double upper = upper_end(distribution);
    *angle += period * ceil((lower_end(distribution) - *angle) / period);
    double sum = distribution_density(distribution, *angle);
    while (sum < enough && *angle + period <= upper) {
        *angle += period;
        sum += distribution_density(distribution, *angle);
    }
    return sum;
}

static double angle_shape(const ExtrinsicPrior *prior, Quantity quantity, double angle) {
    return prior->given[quantity]
               ? 1
               : period_of(quantity) * sum_over_images(prior->prior, quantity, INFINITY, &angle);
}

double extrinsic_prior_shape(const ExtrinsicPrior *prior, const Parameters *parameters) {
    double shape = angle_shape(prior, PHASE, parameters->phase) *
                   angle_shape(prior, PSI, parameters->psi) *
                   angle_shape(prior, RA, parameters->ra);
    if (!prior->given[DEC]) {
        shape *= distribution_density(prior_distribution(prior->prior, DEC), parameters->dec) /
                 (cos(parameters->dec) / 2);
    }
    if (!prior->given[GEOCENT_TIME]) {
        shape *= distribution_density(prior_distribution(prior->prior, GEOCENT_TIME),
                                      parameters->geocent_time +
                                          prior_time_delay_s(prior->prior, parameters)) *
                 (prior->window.latest_s - prior->window.earliest_s);
    }
    return shape;
}

static void unwrap(const ExtrinsicPrior *prior, Quantity quantity, Random *random, double *angle) {
    if (!prior->given[quantity]) {
        const double total = sum_over_images(prior->prior, quantity, INFINITY, angle);
        sum_over_images(prior->prior, quantity, total * random_uniform(random), angle);
    }
}

void extrinsic_prior_unwrap(const ExtrinsicPrior *prior, Random *random, Parameters *parameters) {
    unwrap(prior, PHASE, random, &parameters->phase);
    unwrap(prior, PSI, random, &parameters->psi);
    unwrap(prior, RA, random, &parameters->ra);
}

static bool is_shaped(const ExtrinsicPrior *prior) {
    const int probes = 64;
    const TimeRange times = prior->window;
    for (int i = 0; i < probes; i++) {
        const double share = (i + 0.5) / probes;
        Parameters probe = {.phase = 2 * M_PI * share,
                            .psi = M_PI * share,
                            .ra = 2 * M_PI * share,
                            .dec = M_PI * (share - 0.5),
                            .geocent_time = prior->segment_start + times.earliest_s +
                                            share * (times.latest_s - times.earliest_s)};
        probe.geocent_time -= prior_time_delay_s(prior->prior, &probe);
        if (fabs(extrinsic_prior_shape(prior, &probe) - 1) > 1e-4) {
            return true;
        }
    }
    return false;
}

static DistancePrior distance_prior(const Distribution *distribution) {
    double farthest = upper_end(distribution);
    double nearest = fmax(lower_end(distribution), 1e-6 * farthest);
    const Shape *shape = distribution_shape(distribution);
    if (shape->law == LAW_GAUSSIAN) {
        /* The knots must resolve it, however wide its limits are. */
        const double peak = fmin(fmax(shape->mu, nearest), farthest);
        nearest = fmax(nearest, peak - GAUSSIAN_REACH * shape->sigma);
        farthest = fmin(distribution_maximum(distribution), peak + GAUSSIAN_REACH * shape->sigma);
    }
    DistancePrior made = {.fixed = distribution_is_fixed(distribution),
                          .nearest_mpc = (float)nearest,
                          .farthest_mpc = (float)farthest,
                          .log_nearest = (float)log(nearest)};
    if (made.fixed) {
        return made;
    }
    const double knots_per_log = (DISTANCE_KNOTS - 1) / log(farthest / nearest);
    made.knots_per_log = (float)knots_per_log;
    for (int i = 0; i <= DISTANCE_KNOTS; i++) {
        const double distance = fmin(farthest, nearest * exp(i / knots_per_log));
        made.density_over_distance[i] =
            (float)(distribution_density(distribution, distance) / distance);
    }
    return made;
}

ExtrinsicPrior extrinsic_prior_from(const Prior *prior, double segment_start,
                                    bool integrate_phase) {
    const Distribution *time = prior_distribution(prior, GEOCENT_TIME);
    ExtrinsicPrior made = {
        .prior = prior,
        .segment_start = segment_start,
        .window = {lower_end(time) - segment_start, upper_end(time) - segment_start},
        .distance = distance_prior(prior_distribution(prior, LUMINOSITY_DISTANCE))};
    const double radius_s = vector3_length(vector3_load(prior_time_reference(prior)->position_s));
    made.times = (TimeRange){made.window.earliest_s - radius_s, made.window.latest_s + radius_s};
    made.given[PHASE] =
        !integrate_phase || bulk_width(prior, PHASE) < NARROW_SHARE_OF_PERIOD * period_of(PHASE);
    made.given[PSI] = bulk_width(prior, PSI) < NARROW_SHARE_OF_PERIOD * period_of(PSI);
    made.given[GEOCENT_TIME] = bulk_width(prior, GEOCENT_TIME) < NARROW_TIME_S;
    made.given[RA] = made.given[DEC] =
        made.given[GEOCENT_TIME] ||
        bulk_width(prior, RA) * bulk_width(prior, DEC) < NARROW_SHARE_OF_SKY * 2 * M_PI * M_PI;
    made.shaped = is_shaped(&made);
    return made;
}

void extrinsic_prior_relax(ExtrinsicPrior *prior, bool integrate_phase) {
    const double more_s =
        fmax(0, RELAXED_TIME_S - (prior->window.latest_s - prior->window.earliest_s)) / 2;
    prior->window = (TimeRange){prior->window.earliest_s - more_s, prior->window.latest_s + more_s};
    prior->times = (TimeRange){prior->times.earliest_s - more_s, prior->times.latest_s + more_s};
    memset(prior->given, 0, sizeof prior->given);
    prior->given[PHASE] = !integrate_phase;
    prior->shaped = false;
}
