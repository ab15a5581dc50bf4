#include "sampler/sampler.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "sampler/sweep.h"
#include "sampler/weights.h"

enum { TEMPERING_ROUND = 2000, GUIDED_ROUND = 1400, LEAST_ROUND = 800, LARGEST_EARLY_ROUND = 2500 };
/* Beta rises as far as leaves this many effective samples, and at most by this factor. */
static const double TEMPERING_EFFECTIVE_COUNT = 200;
static const double FASTEST_COOLING = 1.8;
/* A guide has found the modes already, and its draws teach the surrogate at every temperature. */
static const double FASTEST_GUIDED_COOLING = 2.5;
/* A round beyond this costs as much as one at beta = 1, and would not count. */
static const double NEARLY_COLD = 0.8;
/* Where the draws favour peaks that the prior does not, two rounds at least climb them. */
static const double COLDEST_FIRST_STEP = 0.4;

/* Where a narrow peak and a wide plateau hold like shares, no proposal serves both well. After so
 * many rounds in which beta has risen by less than this factor, it is raised by it, and the peak
 * wins. */
enum { PATIENCE = 4 };
static const double SLOWEST_COOLING = 1.25;

/* This share of the aim is the posterior times the target's interest, unless that is tiny. */
static const double SHARE_OF_INTEREST = 0.3;
static const double LEAST_MEAN_INTEREST = 1e-5;

/* ln L this far below the posterior's mean, or the best so far, adds nothing to the posterior. */
static const double NEGLIGIBLE_DEPTH = 15;

enum { FOR_ADAPTING, FOR_DRAWING, FOR_LIKELIHOOD };

struct Sampler {
    Target target;
    Guide guide;
    int threads;
    Random random;
    Rounds rounds;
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
                         .rounds.draws.payload_size = target->payload_size,
                         .diagnosis.doubt = "nothing has been drawn"};
    return sampler;
}

void sampler_free(Sampler *sampler) {
    if (sampler) {
        rounds_free(&sampler->rounds);
        g_free(sampler->weights);
        g_free(sampler);
    }
}

const Draws *sampler_draws(const Sampler *sampler) {
    return &sampler->rounds.draws;
}

const double *sampler_weights(const Sampler *sampler) {
    return sampler->weights;
}

const Diagnosis *sampler_diagnosis(const Sampler *sampler) {
    return &sampler->diagnosis;
}

/* For the next round. */
static Random stream(const Sampler *sampler, int purpose) {
    return random_branch(random_branch(sampler->random, purpose), sampler->rounds.count);
}

static double next_beta(const Sampler *sampler, double *weights) {
    const Rounds *rounds = &sampler->rounds;
    const double beta = round_beta(rounds_last(rounds));
    const bool stalled =
        rounds->count >= PATIENCE &&
        beta < SLOWEST_COOLING * round_beta(&rounds->list[rounds->count - PATIENCE]);
    const double cooling = sampler->guide.sampler ? FASTEST_GUIDED_COOLING : FASTEST_COOLING;
    const double first = sampler->target.space.log_prior_ratio ? COLDEST_FIRST_STEP : NEARLY_COLD;
    double upper = beta > 0 ? fmin(cooling * beta, NEARLY_COLD) : first;
    double lower = stalled ? SLOWEST_COOLING * beta : fmax(beta, 1e-6);
    double trial = upper;
    while (upper > 1.02 * lower) {
        draws_weights(&rounds->draws, trial, weights);
        if (weights_effective_count(rounds->draws.count, weights) >= TEMPERING_EFFECTIVE_COUNT) {
            lower = trial;
        } else {
            upper = trial;
        }
        trial = sqrt(lower * upper);
    }
    return 1.02 * lower < NEARLY_COLD ? lower : 1;
}

static const Proposal *guided_start(Guide guide) {
    const Round *start = guide.sampler->rounds.list;
    while (start < rounds_last(&guide.sampler->rounds) && round_beta(start + 1) <= guide.beta) {
        start++;
    }
    return start->proposal;
}

static void emphasise(Sampler *sampler, double *weights) {
    const Target *target = &sampler->target;
    Draws *draws = &sampler->rounds.draws;
    memset(draws->log_emphasis, 0, draws->count * sizeof *draws->log_emphasis);
    draws_weights(draws, round_beta(rounds_last(&sampler->rounds)), weights);
    double mean = LEAST_MEAN_INTEREST;
    for (int i = 0; i < draws->count; i++) {
        mean += weights[i] * target->interest(target->context, draws_payload(draws, i));
    }
    for (int i = 0; i < draws->count; i++) {
        const double interest = target->interest(target->context, draws_payload(draws, i));
        draws->log_emphasis[i] = log1p(SHARE_OF_INTEREST * (interest / mean - 1));
    }
}

static void adapt(Sampler *sampler, Proposal *proposal) {
    const Draws *draws = &sampler->rounds.draws;
    g_autofree double *weights = g_new(double, draws->count);
    if (sampler->target.interest) {
        emphasise(sampler, weights);
    }
    const Lesson lesson = {.draws = draws,
                           .weights = weights,
                           .beta = next_beta(sampler, weights),
                           .guide = sampler->guide.sampler ? sampler_draws(sampler->guide.sampler)
                                                           : NULL,
                           .threads = sampler->threads};
    draws_weights(draws, lesson.beta, weights);
    weights_flatten(draws->count, weights, TEMPERING_EFFECTIVE_COUNT);
    proposal_adapt(proposal, &sampler->target.space, &lesson, stream(sampler, FOR_ADAPTING));
}

static Proposal *next_proposal(Sampler *sampler) {
    Proposal *proposal = g_aligned_alloc(1, sizeof *proposal, 64);
    if (sampler->rounds.count > 0) {
        *proposal = *rounds_last(&sampler->rounds)->proposal;
        if (isfinite(sampler->diagnosis.log_evidence)) {
            adapt(sampler, proposal);
        }
    } else if (sampler->guide.sampler) {
        *proposal = *guided_start(sampler->guide);
    } else {
        proposal_start(proposal, &sampler->target.space, sampler->threads,
                       stream(sampler, FOR_ADAPTING));
    }
    return proposal;
}

static int round_size(const Sampler *sampler, const Proposal *proposal, double more_effective) {
    if (!proposal->adapted) {
        return FIRST_ROUND;
    }
    if (rounds_cold_count(&sampler->rounds) == 0) {
        return sampler->guide.sampler ? GUIDED_ROUND : TEMPERING_ROUND;
    }
    const double needed = more_effective / fmax(sampler->diagnosis.efficiency, 0.05);
    return (int)CLAMP(needed, LEAST_ROUND,
                      MAX(LARGEST_EARLY_ROUND, sampler->rounds.draws.count / 4));
}

static double negligible_log_likelihood(const Rounds *rounds) {
    const Round *last = rounds_last(rounds);
    return (round_beta(last) == 1 ? last->proposal->surrogate.reference
                                  : draws_best(&rounds->draws, last->first, 1)) -
           NEGLIGIBLE_DEPTH;
}

/* Finds the likelihood at the draws from `first` on, but for those known to be negligible. */
static void weigh(Sampler *sampler, int first) {
    Rounds *rounds = &sampler->rounds;
    const Sweep sweep = {.target = &sampler->target,
                         .threads = sampler->threads,
                         .random = random_branch(sampler->random, FOR_LIKELIHOOD),
                         .serial = sampler->sweeps++,
                         .negligible = negligible_log_likelihood(rounds)};
    sweep_likelihoods(&sweep, &rounds->draws, first);
    sampler->weights = g_renew(double, sampler->weights, rounds->draws.count);
    sampler->diagnosis = diagnose(rounds, &sampler->target.space, sampler->weights);
}

void sampler_round(Sampler *sampler, double more_effective) {
    Proposal *proposal = next_proposal(sampler);
    rounds_add(&sampler->rounds, proposal, &sampler->target.space,
               round_size(sampler, proposal, more_effective), sampler->threads,
               stream(sampler, FOR_DRAWING));
    weigh(sampler, rounds_last(&sampler->rounds)->first);
}

void sampler_refresh(Sampler *sampler) {
    weigh(sampler, 0);
}
