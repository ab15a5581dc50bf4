#include "judging/ranks.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#include "base/sort.h"

/* Below this, twice the one-sided p-value is the two-sided one to ten figures. */
static const double SMALL_P_VALUE = 1e-3;

/* Entries of Durbin's matrix further than this below its diagonal are under 1e-32. */
enum { DURBIN_BAND = 30 };

int draw_model(const Analysis *analysis, const Parameters *parameters, Random *random) {
    Binary binary;
    View view;
    binary_from_parameters(parameters, analysis->reference_frequency_hz, &binary, &view);
    double weights[MAX_MODELS];
    model_prior_weights(analysis->model_prior, &binary, view.iota, weights);
    double left = random_uniform(random);
    int model = 0;
    while (model + 1 < analysis->model_count && left >= weights[model]) {
        left -= weights[model++];
    }
    return model;
}

double truth_rank(const Analysis *analysis, const Posterior *posterior, Quantity quantity) {
    const double frequency_hz = analysis->reference_frequency_hz;
    const Cosmology *cosmology = prior_cosmology(analysis->prior);
    const double truth = quantity_derived(quantity, &analysis->injection, frequency_hz, cosmology);
    double below = 0;
    for (int i = 0; i < posterior->sample_count; i++) {
        const double value =
            quantity_derived(quantity, &posterior->samples[i].parameters, frequency_hz, cosmology);
        below += value == truth ? 0.5 : value < truth;
    }
    return below / posterior->sample_count;
}

double model_rank(const double *probabilities, int count, int injected, Random *random) {
    const double own = probabilities[injected];
    double rank = random_uniform(random) * own;
    for (int model = 0; model < count; model++) {
        if (probabilities[model] > own || (probabilities[model] == own && model < injected)) {
            rank += probabilities[model];
        }
    }
    return rank;
}

/* Birnbaum and Tingey 1951. */
static double one_sided_p_value(double distance, int count) {
    double sum = 0;
    for (int j = 0; j < count * (1 - distance); j++) {
        const double reach = distance + (double)j / count;
        sum += exp(gsl_sf_lnchoose(count, j) + (count - j) * log1p(-fmin(reach, 1)) +
                   (j - 1) * log(reach));
    }
    return distance * sum;
}

/* Durbin's matrix, as Marsaglia, Tsang and Wang 2003 write it. */
static double durbin_entry(int row, int column, int size, double excess) {
    const int order = row - column + 1;
    double entry = 1;
    entry -= column == 0 ? pow(excess, order) : 0;
    entry -= row == size - 1 ? pow(excess, order) : 0;
    entry += column == 0 && row == size - 1 ? pow(fmax(0, 2 * excess - 1), size) : 0;
    return entry / gsl_sf_fact(order);
}

/* The chance of a smaller distance: count! / count^count times the middle entry of the matrix to
 * the power `count`. Dividing by e at each step keeps the numbers near 1. */
static double two_sided_cdf(double distance, int count) {
    const int middle = (int)(count * distance);
    const int size = 2 * middle + 1;
    const double excess = middle + 1 - count * distance;
    g_autofree double *vectors = g_new0(double, 2 * (size_t)size);
    double *now = vectors;
    double *next = vectors + size;
    now[middle] = 1;
    for (int step = 0; step < count; step++) {
        for (int row = 0; row < size; row++) {
            next[row] = 0;
            for (int column = MAX(0, row - DURBIN_BAND); column < MIN(size, row + 2); column++) {
                next[row] += durbin_entry(row, column, size, excess) * now[column] / M_E;
            }
        }
        double *const spent = now;
        now = next;
        next = spent;
    }
    return now[middle] * exp(gsl_sf_lnfact(count) + count * (1 - log(count)));
}

double uniformity_p_value(const double *ranks, int count) {
    g_autofree double *sorted = g_memdup2(ranks, count * sizeof *ranks);
    sort_numbers(sorted, count);
    double distance = 0;
    for (int i = 0; i < count; i++) {
        distance =
            fmax(distance, fmax(sorted[i] - (double)i / count, (i + 1.0) / count - sorted[i]));
    }
    const double doubled = 2 * one_sided_p_value(distance, count);
    return doubled < SMALL_P_VALUE ? doubled : fmin(1, 1 - two_sided_cdf(distance, count));
}

double combined_p_value(const double *p_values, int count) {
    double statistic = 0;
    for (int i = 0; i < count; i++) {
        statistic -= 2 * log(p_values[i]);
    }
    return isinf(statistic) ? 0 : gsl_cdf_chisq_Q(statistic, 2.0 * count);
}

double interval_coverage(const double *ranks, int count) {
    int inside = 0;
    for (int i = 0; i < count; i++) {
        inside += ranks[i] >= 0.05 && ranks[i] <= 0.95;
    }
    return (double)inside / count;
}
