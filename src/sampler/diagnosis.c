#include "sampler/diagnosis.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "sampler/weights.h"

static const double LARGEST_FAILED_SHARE = 0.005;
/* The evidence from all rounds is biased low. If it yet exceeds that from the rounds that count by
 * so many standard errors, earlier draws have seen something that these have lost. */
static const double FRESH_STANDARD_ERRORS = 3;

/* Each round's own evidence is unbiased, however noisy. So its chance of being this many times too
 * high is less than one over it, by Markov's inequality. */
static const double FAR_MORE_EVIDENCE = 1000;
/* A draw this far above all but a few in ln L is on a peak that the others have not found. */
static const double LONE_LEAD = 5;
enum { FEW_DRAWS = 10 };

/* Such a draw matters if its own round gave it more evidence than the result has. */
static bool has_lone_peak(const Draws *draws, double log_evidence) {
    g_autofree double *values = g_new(double, draws->count);
    for (int i = 0; i < draws->count; i++) {
        values[i] = fmax(draws->log_likelihood[i], -INFINITY);
    }
    size_t best[FEW_DRAWS];
    gsl_sort_largest_index(best, FEW_DRAWS, values, 1, draws->count);
    const size_t top = best[0];
    return values[top] > values[best[FEW_DRAWS - 1]] + LONE_LEAD &&
           draws->log_start[top] + draws_log_posterior(draws, (int)top) -
                   draws->log_own_intensity[top] >
               log_evidence;
}

static double failed_share(const Rounds *rounds, const Space *space, double log_evidence) {
    const Draws *draws = &rounds->draws;
    const Surrogate *surrogate = &rounds_last(rounds)->proposal->surrogate;
    double failed = 0;
    for (int i = 0; i < draws->count && surrogate->beta == 1; i++) {
        if (isnan(draws->log_likelihood[i])) {
            double guess;
            surrogate_guess(surrogate, space, 1, &draws->positions[i], &guess);
            failed += exp(draws->log_start[i] + surrogate->reference + guess -
                          draws->log_intensity[i] - log_evidence);
        }
    }
    return 1 - 1 / (1 + failed);
}

/* Weighs `count` rounds, each in proportion to its size. Returns ln of the evidence. */
static double weigh_rounds(const Draws *draws, const Round *first, int count, double *weights) {
    for (int i = 0; i < draws->count; i++) {
        weights[i] = -INFINITY;
    }
    for (const Round *round = first; round < first + count; round++) {
        const double log_share =
            log((double)(round->end - round->first) / (first[count - 1].end - first->first));
        for (int i = round->first; i < round->end; i++) {
            if (isfinite(draws->log_likelihood[i])) {
                weights[i] = log_share + draws->log_start[i] + draws_log_posterior(draws, i) -
                             draws->log_own_intensity[i];
            }
        }
    }
    return weights_normalise(draws->count, weights);
}

static double weigh_last_rounds(const Rounds *rounds, int count, double *weights) {
    return weigh_rounds(&rounds->draws, rounds->list + rounds->count - count, count, weights);
}

static bool a_round_saw_far_more(const Rounds *rounds, double log_evidence) {
    g_autofree double *weights = g_new(double, rounds->draws.count);
    for (const Round *round = rounds->list; round <= rounds_last(rounds); round++) {
        if (weigh_rounds(&rounds->draws, round, 1, weights) >
            log_evidence + log(FAR_MORE_EVIDENCE)) {
            return true;
        }
    }
    return false;
}

static double effective_count_of_last(const Rounds *rounds, int count, double *weights) {
    weigh_last_rounds(rounds, count, weights);
    return weights_effective_count(rounds->draws.count, weights);
}

/* Leaves out the first cold rounds, where that gives more effective samples: a round that meets a
 * new region gives it a few huge weights, and the next ones have adapted to it. */
static int best_round_count(const Rounds *rounds, double *weights) {
    int best = 0;
    double most_effective = 0;
    for (int count = rounds_cold_count(rounds); count > 0; count--) {
        const double effective = effective_count_of_last(rounds, count, weights);
        best = effective > most_effective ? count : best;
        most_effective = fmax(most_effective, effective);
    }
    return best;
}

static const char *doubt_of(const Rounds *rounds, const Diagnosis *diagnosis,
                            double pooled_log_evidence, const double *weights) {
    if (rounds_cold_count(rounds) < 2) {
        return "the tempering did not reach the posterior";
    }
    if ((pooled_log_evidence - diagnosis->log_evidence) * sqrt(diagnosis->effective_count) >
        FRESH_STANDARD_ERRORS) {
        return "fresh draws do not confirm the evidence";
    }
    if (has_lone_peak(&rounds->draws, diagnosis->log_evidence) ||
        a_round_saw_far_more(rounds, diagnosis->log_evidence)) {
        return "an earlier draw saw a peak that has not been found again";
    }
    if (weights_have_heavy_tail(rounds->draws.count, weights)) {
        return "the weights have a heavy tail";
    }
    return diagnosis->failed_share > LARGEST_FAILED_SHARE ? "the model fails inside the posterior"
                                                          : NULL;
}

Diagnosis diagnose(const Rounds *rounds, const Space *space, double *weights) {
    const Draws *draws = &rounds->draws;
    const Round *last = rounds_last(rounds);
    Diagnosis diagnosis = {.beta = round_beta(last),
                           .efficiency = effective_count_of_last(rounds, 1, weights) /
                                         MAX(1, last->end - last->first)};
    const int counted = best_round_count(rounds, weights);
    const double pooled_log_evidence = draws_posterior_weights(draws, weights);
    diagnosis.log_evidence =
        counted > 0 ? weigh_last_rounds(rounds, counted, weights) : pooled_log_evidence;
    diagnosis.effective_count = weights_effective_count(draws->count, weights);
    diagnosis.pareto_shape = weights_pareto_shape(draws->count, weights);
    diagnosis.failed_share = failed_share(rounds, space, diagnosis.log_evidence);
    diagnosis.doubt = doubt_of(rounds, &diagnosis, pooled_log_evidence, weights);
    return diagnosis;
}
