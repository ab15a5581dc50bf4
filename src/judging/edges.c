#include "judging/edges.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { EDGE_BINS = 20 };

/* The density at an edge, over that at the peak, above which the posterior counts as cut off. A
 * Gaussian reaches it when 2% of it is lost. */
static const double PRESSING_DENSITY = 0.15;

/* A prior that stops this near to a physical bound, as a spin's does at 0.99, stands for it. */
static const double NEAR_BOUND = 0.0101;

static bool is_physical(Edge edge) {
    const QuantityInfo *info = quantity_info(edge.quantity);
    const double bound = edge.is_maximum ? info->maximum : info->minimum;
    return fabs(edge.value - bound) < (info->part == PART_MASSES ? 1e-6 : NEAR_BOUND) ||
           (edge.quantity == MASS_RATIO && edge.is_maximum && edge.value >= 1) ||
           !isfinite(edge.value);
}

static bool presses_on(const Posterior *posterior, Edge edge) {
    g_autofree double *gaps = g_new(double, posterior->sample_count);
    double widest = 0;
    for (int i = 0; i < posterior->sample_count; i++) {
        gaps[i] =
            fabs(quantity_value(edge.quantity, &posterior->samples[i].parameters) - edge.value);
        widest = fmax(widest, gaps[i]);
    }
    /* The bins start at the edge, but take their width from the samples' own spread. */
    const double width = (widest - gsl_stats_min(gaps, 1, posterior->sample_count)) / EDGE_BINS;
    int counts[EDGE_BINS + 1] = {0};
    int peak = 0;
    for (int i = 0; width > 0 && i < posterior->sample_count; i++) {
        if (gaps[i] / width < EDGE_BINS + 1) {
            const int count = ++counts[(int)(gaps[i] / width)];
            peak = MAX(peak, count);
        }
    }
    return counts[0] > PRESSING_DENSITY * peak;
}

int pressed_edges(const Prior *prior, const Posterior *posterior, Edge edges[MAX_EDGES]) {
    int count = 0;
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT && posterior->sample_count; quantity++) {
        const Distribution *distribution = prior_distribution(prior, quantity);
        const Constraint *constraint = prior_constraint(prior, quantity);
        if (!constraint && (!distribution || distribution_is_fixed(distribution))) {
            continue;
        }
        const Edge ends[] = {
            {quantity, false,
             constraint ? constraint->minimum : distribution_minimum(distribution)},
            {quantity, true, constraint ? constraint->maximum : distribution_maximum(distribution)},
        };
        const double period = quantity_info(quantity)->period;
        const bool wraps = period > 0 && ends[1].value - ends[0].value > period - NEAR_BOUND;
        for (int i = 0; i < 2 && !wraps; i++) {
            if (!is_physical(ends[i]) && presses_on(posterior, ends[i])) {
                edges[count++] = ends[i];
            }
        }
    }
    return count;
}
