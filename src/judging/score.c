#include "judging/score.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "judging/angles.h"
#include "judging/summary.h"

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

static Parameters telling_point(const Prior *prior, Random *random) {
    double probabilities[PARAMETER_COUNT];
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        probabilities[i] = telling_probability(random);
    }
    return prior_quantile(prior, probabilities);
}

void prior_ranges(const Prior *prior, double reference_frequency_hz, int count,
                  const Quantity *quantities, double *ranges) {
    g_autofree Parameters *points = g_new(Parameters, RANGE_POINTS);
    int allowed = 0;
    Random random = {0};
    for (int n = 0; n < RANGE_POINTS; n++) {
        points[allowed] = telling_point(prior, &random);
        allowed += prior_allows(prior, &points[allowed]);
    }
    for (int i = 0; i < count; i++) {
        double lowest = INFINITY;
        double highest = -INFINITY;
        for (int n = 0; n < allowed && quantities[i] != QUANTITY_COUNT; n++) {
            const double value = quantity_derived(quantities[i], &points[n], reference_frequency_hz,
                                                  prior_cosmology(prior));
            lowest = fmin(lowest, value);
            highest = fmax(highest, value);
        }
        ranges[i] = highest > lowest && isfinite(highest - lowest) ? highest - lowest : NAN;
    }
}
