#include "sampler/weights.h"

#include <glib.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "base/vector.h"

static const double LOG_SMALLEST_WEIGHT = -600;

static const double LARGEST_PARETO_SHAPE = 0.7;
static const double HARMLESS_WEIGHT = 0.005;

VECTORISED double weights_normalise(int count, double *weights) {
    double best = -INFINITY;
    for (int i = 0; i < count; i++) {
        best = weights[i] > best ? weights[i] : best;
    }
    double sum = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = weights[i] - best > LOG_SMALLEST_WEIGHT ? exp(weights[i] - best) : 0;
        sum += weights[i];
    }
    for (int i = 0; i < count && sum > 0; i++) {
        weights[i] /= sum;
    }
    return best + log(sum);
}

VECTORISED static double effective_count_below(int count, const double *weights, double cap,
                                               double *total) {
    double sum = 0;
    double squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (int i = 0; i < count; i++) {
        const double weight = weights[i] < cap ? weights[i] : cap;
        sum += weight;
        squares += weight * weight;
    }
    *total = sum;
    return squares > 0 ? sum * sum / squares : 0;
}

double weights_effective_count(int count, const double *weights) {
    double total;
    return effective_count_below(count, weights, INFINITY, &total);
}

void weights_flatten(int count, double *weights, double effective_count) {
    double total;
    double cap = gsl_stats_max(weights, 1, count);
    while (effective_count_below(count, weights, cap, &total) < effective_count && cap > 1e-100) {
        cap /= 1.5;
    }
    for (int i = 0; i < count && total > 0; i++) {
        weights[i] = fmin(weights[i], cap) / total;
    }
}

static double mean_log_of_tail(int count, const double *excess, double theta) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += log1p(-theta * excess[i]);
    }
    return sum / count;
}

/* The estimator of Zhang and Stephens (2009), Technometrics 51, 316. */
double weights_pareto_shape(int count, const double *weights) {
    int positive = 0;
    for (int i = 0; i < count; i++) {
        positive += weights[i] > 0;
    }
    const int tail = (int)fmin(0.2 * positive, 3 * sqrt(positive));
    if (tail < 5) {
        return INFINITY;
    }
    g_autofree double *excess = g_new(double, tail + 1);
    gsl_sort_largest(excess, tail + 1, weights, 1, count);
    for (int i = 0; i < tail; i++) {
        excess[i] -= excess[tail];
    }
    const double quartile = excess[tail - 1 - tail / 4];
    if (quartile <= 0) {
        return excess[tail] > 0 ? 0 : INFINITY;
    }
    const int grid = 30 + (int)sqrt(tail);
    g_autofree double *thetas = g_new(double, grid);
    g_autofree double *support = g_new(double, grid);
    for (int j = 0; j < grid; j++) {
        thetas[j] = 1 / excess[0] + (1 - sqrt(grid / (j + 0.5))) / (3 * quartile);
        const double shape = mean_log_of_tail(tail, excess, thetas[j]);
        support[j] = tail * (log(-thetas[j] / shape) - shape - 1);
    }
    weights_normalise(grid, support);
    double theta = 0;
    for (int j = 0; j < grid; j++) {
        theta += support[j] * thetas[j];
    }
    return mean_log_of_tail(tail, excess, theta);
}

bool weights_have_heavy_tail(int count, const double *weights) {
    return gsl_stats_max(weights, 1, count) > HARMLESS_WEIGHT &&
           weights_pareto_shape(count, weights) > LARGEST_PARETO_SHAPE;
}

void weights_resample(int count, const double *weights, Random *random, int chosen_count,
                      int *chosen) {
    const double start = random_uniform(random);
    while (count > 1 && weights[count - 1] == 0) {
        count--;
    }
    double reached = weights[0];
    for (int j = 0, i = 0; j < chosen_count; j++) {
        while (reached < (j + start) / chosen_count && i + 1 < count) {
            reached += weights[++i];
        }
        chosen[j] = i;
    }
}
