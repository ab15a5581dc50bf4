/* The two parts are independent, so every pair of their samples is a sample of the deviations. */
#include "judging/consistency.h"

#include <glib.h>
#include <math.h>

#include "binary/remnant.h"

enum { PAIRS = MAX_DEVIATIONS, PRIOR_DRAWS = 20000, CELLS = 257 };

/* The thresholds of section V.1, and the least SNR at which the LVK applies the test. */
static const double FAILING_D2D = 0.88;
static const double FAILING_SIGMAS = 2;
static const double LEAST_SNR = 6;

/* The grid reaches this many standard deviations, and is smoothed over this many cells. That widens
 * a Gaussian by 0.4%. */
static const double GRID_SIGMAS = 8;
static const double SMOOTHING_CELLS = 1.5;

/* Where the prior is thinner than this share of its peak, it is too poorly known to divide by. */
static const double THINNEST_PRIOR = 1e-3;

typedef struct {
    double mass, spin, weight;
} Pair;

static double fractional_difference(double first, double second) {
    return first == second ? 0 : 2 * (first - second) / (first + second);
}

/* Each sample of the inspiral serves equally often. */
static Pair *draw_pairs(Remnants inspiral, Remnants ringdown) {
    Pair *pairs = g_new(Pair, PAIRS);
    Random random = {0};
    for (long k = 0; k < PAIRS; k++) {
        const long i = k * inspiral.count / PAIRS;
        const int j = random_index(&random, ringdown.count);
        pairs[k] = (Pair){fractional_difference(inspiral.mass_msun[i], ringdown.mass_msun[j]),
                          fractional_difference(inspiral.spin[i], ringdown.spin[j]), 1};
    }
    return pairs;
}

/* A smoothed histogram, on axes along which the pairs are uncorrelated. Zero is a cell's centre. */
typedef struct {
    Deviation mass, spin;
    double slope; /* of the spin's deviation against the mass's */
    double width[2], first_cell[2];
    double density[CELLS][CELLS];
} Histogram;

static void set_axes(Histogram *h, const Pair *pairs) {
    double total = 0;
    double mean[2] = {0};
    double square[3] = {0};
    for (const Pair *p = pairs; p < pairs + PAIRS; p++) {
        total += p->weight;
        mean[0] += p->weight * p->mass;
        mean[1] += p->weight * p->spin;
        square[0] += p->weight * p->mass * p->mass;
        square[1] += p->weight * p->spin * p->spin;
        square[2] += p->weight * p->mass * p->spin;
    }
    h->mass.mean = mean[0] / total;
    h->spin.mean = mean[1] / total;
    /* The floor serves samples that do not vary. */
    const double floor = 1e-12;
    const double mass_variance = fmax(floor, square[0] / total - h->mass.mean * h->mass.mean);
    const double spin_variance = fmax(floor, square[1] / total - h->spin.mean * h->spin.mean);
    h->mass.deviation = sqrt(mass_variance);
    h->spin.deviation = sqrt(spin_variance);
    h->slope = (square[2] / total - h->mass.mean * h->spin.mean) / mass_variance;
    const double variances[] = {mass_variance, spin_variance - h->slope * h->slope * mass_variance};
    const double centres[] = {h->mass.mean, h->spin.mean - h->slope * h->mass.mean};
    for (int i = 0; i < 2; i++) {
        h->width[i] = 2 * GRID_SIGMAS * sqrt(fmax(floor, variances[i])) / (CELLS - 1);
        h->first_cell[i] = rint(centres[i] / h->width[i]) - (CELLS - 1) / 2.0;
    }
}

/* NULL beyond the grid. */
static double *cell_of(Histogram *h, Pair pair) {
    const double x = rint(pair.mass / h->width[0]) - h->first_cell[0];
    const double y = rint((pair.spin - h->slope * pair.mass) / h->width[1]) - h->first_cell[1];
    return x >= 0 && x < CELLS && y >= 0 && y < CELLS ? &h->density[(int)x][(int)y] : NULL;
}

static double density_at(Histogram *h, Pair pair) {
    const double *cell = cell_of(h, pair);
    return cell ? *cell : 0;
}

/* Smooths along one axis and transposes, so that two calls smooth along both. */
static void smooth(Histogram *h) {
    enum { REACH = 6 };
    g_autofree Histogram *rough = g_memdup2(h, sizeof *h);
    double kernel[REACH + 1];
    for (int k = 0; k <= REACH; k++) {
        kernel[k] = exp(-k * k / (2 * SMOOTHING_CELLS * SMOOTHING_CELLS));
    }
    for (int i = 0; i < CELLS; i++) {
        for (int j = 0; j < CELLS; j++) {
            h->density[j][i] = 0;
            for (int k = MAX(0, j - REACH); k <= MIN(CELLS - 1, j + REACH); k++) {
                h->density[j][i] += kernel[abs(k - j)] * rough->density[i][k];
            }
        }
    }
}

static Histogram *histogram_of(const Pair *pairs) {
    Histogram *h = g_new0(Histogram, 1);
    set_axes(h, pairs);
    for (const Pair *p = pairs; p < pairs + PAIRS; p++) {
        double *cell = cell_of(h, *p);
        if (cell) {
            *cell += p->weight;
        }
    }
    smooth(h);
    smooth(h);
    return h;
}

/* Divides by the density of the deviations between two independent draws from the prior. */
static void flatten_prior(Pair *pairs, const Prior *prior) {
    g_autofree double *masses = g_new(double, 2 * PRIOR_DRAWS);
    g_autofree double *spins = g_new(double, 2 * PRIOR_DRAWS);
    Random random = {1};
    for (int i = 0; i < 2 * PRIOR_DRAWS; i++) {
        const Parameters parameters = prior_draw(prior, &random);
        masses[i] = remnant_mass_msun(&parameters);
        spins[i] = remnant_spin(&parameters);
    }
    g_autofree Pair *drawn =
        draw_pairs((Remnants){PRIOR_DRAWS, masses, spins, NAN},
                   (Remnants){PRIOR_DRAWS, masses + PRIOR_DRAWS, spins + PRIOR_DRAWS, NAN});
    g_autofree Histogram *h = histogram_of(drawn);
    /* The difference of two like variables peaks at zero. */
    const double peak = density_at(h, (Pair){0});
    for (Pair *p = pairs; p < pairs + PAIRS; p++) {
        p->weight = peak / fmax(density_at(h, *p), THINNEST_PRIOR * peak);
    }
}

static bool misses_zero(Deviation deviation) {
    return fabs(deviation.mean) > FAILING_SIGMAS * deviation.deviation;
}

Consistency consistency_test(Remnants inspiral, Remnants ringdown, const Prior *prior) {
    g_autofree Pair *pairs = draw_pairs(inspiral, ringdown);
    if (prior) {
        flatten_prior(pairs, prior);
    }
    g_autofree Histogram *h = histogram_of(pairs);
    const double at_zero = density_at(h, (Pair){0});
    double inside = 0;
    double total = 0;
    for (const Pair *p = pairs; p < pairs + PAIRS; p++) {
        total += p->weight;
        inside += density_at(h, *p) > at_zero ? p->weight : 0;
    }
    Consistency result = {inside / total, h->mass, h->spin, CONSISTENT};
    if (inspiral.snr < LEAST_SNR || ringdown.snr < LEAST_SNR) {
        result.verdict = TOO_QUIET;
    } else if (result.d2d > FAILING_D2D && misses_zero(result.mass) && misses_zero(result.spin)) {
        result.verdict = INCONSISTENT;
    }
    return result;
}

void consistency_deviations(Remnants inspiral, Remnants ringdown, int count, double *mass,
                            double *spin) {
    g_autofree Pair *pairs = draw_pairs(inspiral, ringdown);
    for (long i = 0; i < count; i++) {
        mass[i] = pairs[i * PAIRS / count].mass;
        spin[i] = pairs[i * PAIRS / count].spin;
    }
}
