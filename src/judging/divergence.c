/* The divergence is the same under any increasing map of the parameter, so it is measured on bins
 * of the pooled ranks. Nothing is smoothed: no edge, tail or gap needs care, and the bias that
 * counting noise brings is known and can be taken off. */
#include "judging/divergence.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdbool.h>

#include "base/sort.h"
#include "judging/angles.h"

/* Bins for each root of the effective count. More would resolve more, and add noise. */
static const double BINS_PER_ROOT = 0.5;

/* A divergence this many times the noise can afford as many times the bins. */
enum { CLEAR_OF_NOISE = 20, REFINEMENT = 4 };

/* What the ends add to the level of the noise, as measured on sets from one distribution. */
enum { END_FREEDOM = 6 };

typedef struct {
    double *values;
    int count;
    double effective_count;
} Sorted;

static double sorted_repetition(const double *values, int count) {
    double sum = 0;
    for (int i = 0, run = 0; i < count; i++) {
        run = i > 0 && values[i] == values[i - 1] ? run + 1 : 1;
        sum += 2 * run - 1;
    }
    return sum / count;
}

double repetition_of(const double *values, int count) {
    g_autofree double *copy = g_memdup2(values, count * sizeof *values);
    sort_numbers(copy, count);
    return sorted_repetition(copy, count);
}

static Sorted sorted_near(Marginal draws, double centre, double period) {
    double *values = angles_near(draws.values, draws.count, centre, period);
    sort_numbers(values, draws.count);
    return (Sorted){values, draws.count,
                    draws.count / fmin(draws.repetition, sorted_repetition(values, draws.count))};
}

/* What the bins add up to, in nats. */
typedef struct {
    double divergence, bias;
    int shared_bins;
} Tally;

/* The bias is half the second derivative times the variance (Miller 1955). */
static void add_bin(Tally *tally, const Sorted sets[2], const int counts[2]) {
    const double shares[] = {(double)counts[0] / sets[0].count, (double)counts[1] / sets[1].count};
    const double sum = shares[0] + shares[1];
    const bool is_shared = counts[0] > 0 && counts[1] > 0;
    for (int i = 0; i < 2; i++) {
        tally->divergence += counts[i] ? shares[i] / 2 * log(2 * shares[i] / sum) : 0;
        tally->bias += is_shared ? shares[1 - i] / sum / (4 * sets[i].effective_count) : 0;
    }
    tally->shared_bins += is_shared;
}

static double next_value(const Sorted *set, int taken) {
    return taken < set->count ? set->values[taken] : INFINITY;
}

/* The bins narrow towards the tails, and end where either set starts or stops. */
static Tally tally_bins(const Sorted sets[2], int bin_count) {
    Tally tally = {0};
    int taken[2] = {0};
    int counts[2] = {0};
    double bin_end = 0;
    while (taken[0] < sets[0].count || taken[1] < sets[1].count) {
        const double value = fmin(next_value(&sets[0], taken[0]), next_value(&sets[1], taken[1]));
        const double rank =
            ((double)taken[0] / sets[0].count + (double)taken[1] / sets[1].count) / 2;
        bool is_edge = rank >= bin_end;
        for (int i = 0; i < 2; i++) {
            is_edge |= value == sets[i].values[0] || (counts[i] && taken[i] == sets[i].count);
        }
        if (is_edge) {
            add_bin(&tally, sets, counts);
            counts[0] = counts[1] = 0;
            bin_end = (1 - cos(fmin(M_PI, acos(1 - 2 * rank) + M_PI / bin_count))) / 2;
        }
        for (int i = 0; i < 2; i++) {
            for (; next_value(&sets[i], taken[i]) == value; taken[i]++) {
                counts[i]++;
            }
        }
    }
    add_bin(&tally, sets, counts);
    return tally;
}

static double corrected_bits(Tally tally, double nats_per_freedom) {
    const double bias = tally.shared_bins ? tally.bias - nats_per_freedom : 0;
    return CLAMP((tally.divergence - bias) / M_LN2, 0, 1);
}

Divergence jensen_shannon(Marginal first, Marginal second, double period) {
    /* An angle is cut opposite to where the samples gather. */
    const double one = circular_mean(first.values, first.count, period);
    const double other = circular_mean(second.values, second.count, period);
    const double centre = (one + angle_near(other, one, period)) / 2;
    const Sorted sets[] = {sorted_near(first, centre, period), sorted_near(second, centre, period)};
    const double inverse_count = (1 / sets[0].effective_count + 1 / sets[1].effective_count) / 2;
    const int bin_count = (int)fmax(4, BINS_PER_ROOT / sqrt(inverse_count));

    /* By chance alone, the tally is this times a chi-squared variable, and a little more from the
     * ends, where one set always runs out first. */
    const double nats_per_freedom = inverse_count / 4;
    const double freedom = bin_count + 1;
    Divergence result = {corrected_bits(tally_bins(sets, bin_count), nats_per_freedom),
                         (gsl_cdf_chisq_Pinv(0.95, freedom) - freedom + END_FREEDOM) *
                             nats_per_freedom / M_LN2};
    if (result.bits > CLEAR_OF_NOISE * result.noise_bits) {
        result.bits = corrected_bits(tally_bins(sets, REFINEMENT * bin_count), nats_per_freedom);
    }
    g_free(sets[0].values);
    g_free(sets[1].values);
    return result;
}
