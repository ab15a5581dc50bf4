#include "analysis/score.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/angles.h"
#include "analysis/summary.h"

enum { RANGE_POINTS = 30000 };

/* The paper prints equation 14 without the root, but its examples and tables have it. */
double recovery_score(const double *values, int count, double truth, double period) {
    const double centre = circular_mean(values, count, period);
    g_autofree double *line = angles_near(values, count, centre, period);
    const double mean = gsl_stats_mean(line, 1, count);
    const double deviation = gsl_stats_sd_with_fixed_mean(line, 1, count, mean);
    return deviation / hypot(deviation, mean - angle_near(truth, mean, period));
}

double recovery_width(const double *values, int count, double prior_range, double period) {
    const double centre = circular_mean(values, count, period);
    g_autofree double *line = angles_near(values, count, centre, period);
    const Interval interval = interval_of(line, count);
    return (interval.upper - interval.lower) / prior_range;
}

/* A derived quantity is extreme where the sampled ones are at an end or, for a tilt, in the middle.
 * The points in between find the edges that constraints make. */
static double telling_probability(Random *random) {
    static const double ENDS[] = {0, 0.5, 1};
    const int choice = random_index(random, G_N_ELEMENTS(ENDS) + 1);
    return choice < (int)G_N_ELEMENTS(ENDS) ? ENDS[choice] : random_uniform(random);
}

double prior_range(const Prior *prior, Quantity quantity, double reference_frequency_hz) {
    Random random = {0};
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = 0; i < RANGE_POINTS; i++) {
        double probabilities[PARAMETER_COUNT];
        for (int j = 0; j < PARAMETER_COUNT; j++) {
            probabilities[j] = telling_probability(&random);
        }
        const Parameters parameters = prior_quantile(prior, probabilities);
        if (prior_allows(prior, &parameters)) {
            const double value = quantity_derived(quantity, &parameters, reference_frequency_hz,
                                                  prior_cosmology(prior));
            lowest = fmin(lowest, value);
            highest = fmax(highest, value);
        }
    }
    return highest > lowest && isfinite(highest - lowest) ? highest - lowest : NAN;
}
