#include "sampler/sampler.h"

#include <glib.h>

#include <math.h>

#include "sampler/proposal.h"
#include "sampler/sweep.h"
#include "sampler/weights.h"

enum {
    FIRST_ROUND = 4000,
    TEMPERING_ROUND = 2000,
    GUIDED_ROUND = 1400,
    LEAST_ROUND = 800,
    LARGEST_EARLY_ROUND = 2500
};
/* Beta rises as far as leaves this many effective samples, and at most by this factor. */
static const double TEMPERING_EFFECTIVE_COUNT = 200;
static const double FASTEST_COOLING = 1.8;

/* Where a narrow peak and a wide plain hold like shares, no proposal serves both well. After so
 * many rounds in which beta has risen by less than this factor, it is raised by it, and the peak
 * wins. */
enum { PATIENCE = 4 };
static const double SLOWEST_COOLING = 1.25;
enum { TRAINING_STEPS = 1500 };
/* ln L this far below the posterior's mean, or the best so far, adds nothing to the posterior. */
static const double NEGLIGIBLE_DEPTH = 15;

static const double LARGEST_FAILED_SHARE = 0.005;
/* The evidence from all rounds is biased low. If it yet exceeds that from the rounds that count by
 * so many standard errors, earlier draws have seen something that these have lost. */
static const double FRESH_STANDARD_ERRORS = 3;

enum { FOR_ADAPTING, FOR_DRAWING, FOR_LIKELIHOOD };

struct Sampler {
    Target target;
    Guide guide;
    int threads;
    Random random;
    GPtrArray *proposals; /* one for each round */
    Draws draws;
    int first_fresh;     /* the last round's first draw */
    GArray *cold_starts; /* the first draw of each round at beta = 1 */
    double *weights;
    int sweeps;
    Diagnosis diagnosis;
};

Sampler *sampler_create(const Target *target, Guide guide, int threads, Random random) {
    Sampler *sampler = g_new(Sampler, 1);
    *sampler = (Sampler){.target = *target,
                         .guide = guide,
                         .threads = threads,
                         .random = random,
                         .draws = {.payload_size = target->payload_size},
                         .proposals = g_ptr_array_new_with_free_func(g_aligned_free),
                         .cold_starts = g_array_new(false, false, sizeof(int)),
                         .diagnosis = {.doubt = "nothing has been drawn"}};
    return sampler;
}

void sampler_free(Sampler *sampler) {
    if (sampler) {
        g_ptr_array_unref(sampler->proposals);
        draws_free(&sampler->draws);
        g_array_unref(sampler->cold_starts);
        g_free(sampler->weights);
        g_free(sampler);
    }
}

const Draws *sampler_draws(const Sampler *sampler) {
    return &sampler->draws;
}

const double *sampler_weights(const Sampler *sampler) {
    return sampler->weights;
}

const Diagnosis *sampler_diagnosis(const Sampler *sampler) {
    return &sampler->diagnosis;
}

static const Proposal *last_proposal(const Sampler *sampler) {
    return sampler->proposals->pdata[sampler->proposals->len - 1];
}

static Random stream(const Sampler *sampler, int purpose, int index) {
    return random_branch(random_branch(sampler->random, purpose), index);
}

static double next_beta(const Sampler *sampler, double *weights) {
    const Draws *draws = &sampler->draws;
    const GPtrArray *proposals = sampler->proposals;
    const double beta = last_proposal(sampler)->surrogate.beta;
    const Proposal *earlier = proposals->pdata[MAX(0, (int)proposals->len - PATIENCE)];
    const bool stalled =
        proposals->len >= PATIENCE && beta < SLOWEST_COOLING * earlier->surrogate.beta;
    double lower = stalled ? fmin(1, SLOWEST_COOLING * beta) : fmax(beta, 1e-6);
    double upper = beta > 0 ? fmin(1, FASTEST_COOLING * beta) : 1;
    double trial = upper;
    while (upper > 1.02 * lower) {
        draws_weights(draws, trial, weights);
        if (weights_effective_count(draws->count, weights) >= TEMPERING_EFFECTIVE_COUNT) {
            lower = trial;
        } else {
            upper = trial;
        }
        trial = sqrt(lower * upper);
    }
    return upper == 1 ? 1 : lower;
}

static const Proposal *guided_start(Guide guide) {
    const GPtrArray *proposals = guide.sampler->proposals;
    const Proposal *start = proposals->pdata[0];
    for (unsigned i = 1; i < proposals->len; i++) {
        const Proposal *proposal = proposals->pdata[i];
        start = proposal->surrogate.beta <= guide.beta ? proposal : start;
    }
    return start;
}

static Proposal *next_proposal(const Sampler *sampler) {
    const Draws *draws = &sampler->draws;
    const Space *space = &sampler->target.space;
    const Random random = stream(sampler, FOR_ADAPTING, (int)sampler->proposals->len);
    Proposal *proposal = g_aligned_alloc(1, sizeof *proposal, 64);
    if (sampler->proposals->len == 0) {
        if (sampler->guide.sampler) {
            *proposal = *guided_start(sampler->guide);
        } else {
            proposal_start(proposal, space, sampler->threads, random);
        }
        return proposal;
    }
    *proposal = *last_proposal(sampler);
    if (isfinite(sampler->diagnosis.log_evidence)) {
        g_autofree double *weights = g_new(double, draws->count);
        const Lesson lesson = {.draws = draws,
                               .weights = weights,
                               .beta = next_beta(sampler, weights),
                               .guide =
                                   sampler->guide.sampler ? &sampler->guide.sampler->draws : NULL,
                               .steps = TRAINING_STEPS,
                               .threads = sampler->threads};
        draws_weights(draws, lesson.beta, weights);
        weights_flatten(draws->count, weights, TEMPERING_EFFECTIVE_COUNT);
        proposal_adapt(proposal, space, &lesson, random);
    }
    return proposal;
}

static int round_size(const Sampler *sampler, const Proposal *proposal, double more_effective) {
    if (!proposal->adapted) {
        return FIRST_ROUND;
    }
    if (sampler->cold_starts->len == 0) {
        return sampler->guide.sampler ? GUIDED_ROUND : TEMPERING_ROUND;
    }
    const double needed = more_effective / fmax(sampler->diagnosis.efficiency, 0.05);
    return (int)CLAMP(needed, LEAST_ROUND, MAX(LARGEST_EARLY_ROUND, sampler->draws.count / 4));
}

static double negligible_log_likelihood(const Sampler *sampler) {
    double best = -INFINITY;
    for (int i = 0; i < sampler->first_fresh; i++) {
        best = fmax(best, sampler->draws.log_likelihood[i]);
    }
    const Surrogate *surrogate = &last_proposal(sampler)->surrogate;
    return (surrogate->beta == 1 ? surrogate->reference : best) - NEGLIGIBLE_DEPTH;
}

/* At the draws from `first` on, but for those known to be negligible. */
static void find_likelihoods(Sampler *sampler, int first) {
    const Sweep sweep = {.target = &sampler->target,
                         .threads = sampler->threads,
                         .random = random_branch(sampler->random, FOR_LIKELIHOOD),
                         .serial = sampler->sweeps++,
                         .negligible = negligible_log_likelihood(sampler)};
    sweep_likelihoods(&sweep, &sampler->draws, first);
}

/* Adds one round's intensity at the draws from `first` to `end`, and also gives it `alone`. */
static void add_intensity(Sampler *sampler, const Proposal *proposal, int first, int end,
                          double *alone) {
    Draws *draws = &sampler->draws;
#pragma omp parallel for num_threads(sampler->threads) schedule(dynamic, 2)
    for (int start = first; start < end; start += CHUNK) {
        double added[CHUNK];
        const int count = MIN(CHUNK, end - start);
        proposal_log_intensity(proposal, &sampler->target.space, count, draws->positions + start,
                               draws->log_prior + start, added);
        for (int n = 0; n < count; n++) {
            double *total = &draws->log_intensity[start + n];
            *total = fmax(*total, added[n]) + log1p(exp(-fabs(*total - added[n])));
            if (alone) {
                alone[start - first + n] = added[n];
            }
        }
    }
}

static double failed_share(const Sampler *sampler, double log_evidence) {
    const Draws *draws = &sampler->draws;
    const Proposal *proposal = last_proposal(sampler);
    double failed = 0;
    for (int i = 0; i < draws->count && proposal->surrogate.beta == 1; i++) {
        if (isnan(draws->log_likelihood[i])) {
            double guess;
            surrogate_guess(&proposal->surrogate, &sampler->target.space, 1, &draws->positions[i],
                            &guess);
            failed += exp(draws->log_prior[i] + proposal->surrogate.reference + guess -
                          draws->log_intensity[i] - log_evidence);
        }
    }
    return 1 - 1 / (1 + failed);
}

/* Weighs the cold rounds from `first_round` on, each in proportion to its size. */
static double weigh_cold_rounds(const Sampler *sampler, unsigned first_round, double *weights) {
    const Draws *draws = &sampler->draws;
    const int *starts = &g_array_index(sampler->cold_starts, int, 0);
    for (int i = 0; i < draws->count; i++) {
        weights[i] = -INFINITY;
    }
    for (unsigned round = first_round; round < sampler->cold_starts->len; round++) {
        const int end = round + 1 < sampler->cold_starts->len ? starts[round + 1] : draws->count;
        const double share = (double)(end - starts[round]) / (draws->count - starts[first_round]);
        for (int i = starts[round]; i < end; i++) {
            if (isfinite(draws->log_likelihood[i])) {
                weights[i] = log(share) + draws->log_prior[i] + draws->log_likelihood[i] -
                             draws->log_own_intensity[i];
            }
        }
    }
    return weights_normalise(draws->count, weights);
}

/* Leaves out the first cold rounds, where that gives more effective samples: a round that meets a
 * new region gives it a few huge weights, and the next ones have adapted to it. */
static void choose_weights(Sampler *sampler) {
    const Draws *draws = &sampler->draws;
    Diagnosis *diagnosis = &sampler->diagnosis;
    unsigned best_round = 0;
    double best_count = 0;
    for (unsigned round = 0; round < sampler->cold_starts->len; round++) {
        weigh_cold_rounds(sampler, round, sampler->weights);
        const double count = weights_effective_count(draws->count, sampler->weights);
        best_round = count > best_count ? round : best_round;
        best_count = fmax(best_count, count);
        diagnosis->efficiency = count / MAX(1, draws->count - sampler->first_fresh);
    }
    diagnosis->log_evidence = best_count > 0
                                  ? weigh_cold_rounds(sampler, best_round, sampler->weights)
                                  : draws_weights(draws, 1, sampler->weights);
}

static void diagnose(Sampler *sampler) {
    const Draws *draws = &sampler->draws;
    Diagnosis *diagnosis = &sampler->diagnosis;
    sampler->weights = g_renew(double, sampler->weights, draws->count);
    const double pooled_log_evidence = draws_weights(draws, 1, sampler->weights);
    choose_weights(sampler);
    diagnosis->beta = last_proposal(sampler)->surrogate.beta;
    diagnosis->effective_count = weights_effective_count(draws->count, sampler->weights);
    diagnosis->pareto_shape = weights_pareto_shape(draws->count, sampler->weights);
    diagnosis->failed_share = failed_share(sampler, diagnosis->log_evidence);
    if (sampler->cold_starts->len < 2) {
        diagnosis->doubt = "the tempering did not reach the posterior";
    } else if ((pooled_log_evidence - diagnosis->log_evidence) * sqrt(diagnosis->effective_count) >
               FRESH_STANDARD_ERRORS) {
        diagnosis->doubt = "fresh draws do not confirm the evidence";
    } else if (weights_have_heavy_tail(draws->count, sampler->weights)) {
        diagnosis->doubt = "the weights have a heavy tail";
    } else if (diagnosis->failed_share > LARGEST_FAILED_SHARE) {
        diagnosis->doubt = "the model fails inside the posterior";
    } else {
        diagnosis->doubt = NULL;
    }
}

void sampler_round(Sampler *sampler, double more_effective) {
    const Space *space = &sampler->target.space;
    Draws *draws = &sampler->draws;
    Proposal *proposal = next_proposal(sampler);
    int count = 0;
    g_autofree Position *positions = proposal_draw(
        proposal, space, round_size(sampler, proposal, more_effective), sampler->threads,
        stream(sampler, FOR_DRAWING, (int)sampler->proposals->len), &count);
    const int first = sampler->first_fresh = draws->count;
    draws_extend(draws, count);
    for (int n = 0; n < count; n++) {
        draws->positions[first + n] = positions[n];
        draws->log_prior[first + n] = space->log_density(space->context, &positions[n]);
        draws->log_likelihood[first + n] = NAN;
        draws->log_intensity[first + n] = -INFINITY;
    }
    for (unsigned i = 0; i < sampler->proposals->len; i++) {
        add_intensity(sampler, sampler->proposals->pdata[i], first, draws->count, NULL);
    }

    add_intensity(sampler, proposal, 0, first, NULL);
    add_intensity(sampler, proposal, first, draws->count, draws->log_own_intensity + first);
    g_ptr_array_add(sampler->proposals, proposal);
    if (proposal->surrogate.beta == 1) {
        g_array_append_val(sampler->cold_starts, first);
    }
    find_likelihoods(sampler, first);
    diagnose(sampler);
}

void sampler_refresh(Sampler *sampler) {
    find_likelihoods(sampler, 0);
    diagnose(sampler);
}
