#include "analysis/run.h"

#include <glib.h>
#include <time.h>

#include "analysis/own_phase.h"
#include "analysis/pooling.h"

/* A model gives up after this many draws, and so many more for each effective sample wanted. */
enum { BASE_BUDGET = 100000, BUDGET_PER_SAMPLE = 30, MOST_ROUNDS = 120 };
/* Rounds that may be spent on a doubt once there are enough effective samples. */
enum { ROUNDS_FOR_DOUBT = 8 };
static const double GROWTH_IN_DOUBT = 0.25;

/* The compressed data take memory in proportion to it: up to a gigabyte or two for each second. */
static const double WIDEST_TIME_PRIOR_S = 2.5;

enum { FOR_MODELS, FOR_RESAMPLING };

typedef struct {
    Problem problem;
    Progress progress;
    bool stopped;
    Random random;
    Stratum *strata[MAX_MODELS];
    int rounds[MAX_MODELS], doubting_rounds[MAX_MODELS];
} Run;

static bool has_budget(const Run *run, int model) {
    const long budget =
        BASE_BUDGET + (long)BUDGET_PER_SAMPLE * run->problem.analysis->effective_samples;
    return !run->stopped && stratum_draws(run->strata[model])->count < budget &&
           run->rounds[model] < MOST_ROUNDS;
}

static void play_round(Run *run, int model, double more_effective) {
    Stratum *stratum = run->strata[model];
    const bool was_cold = stratum_diagnosis(stratum).beta == 1;
    stratum_round(stratum, more_effective);
    if (!was_cold && stratum_diagnosis(stratum).beta == 1) {
        stratum_check(stratum);
    }
    run->rounds[model]++;
    if (run->progress.report) {
        const Diagnosis diagnosis = stratum_diagnosis(stratum);
        const bool held_back = diagnosis.doubt && diagnosis.effective_count >=
                                                      run->problem.analysis->effective_samples;
        g_autofree char *line = g_strdup_printf(
            "%-16s round %2d  beta %-7.2g %6d draws %6.0f effective  ln B %.2f%s%s",
            run->problem.analysis->models[model].name, run->rounds[model], diagnosis.beta,
            stratum_draws(stratum)->count, diagnosis.effective_count,
            diagnosis.log_evidence - prior_log_allowed_share(run->problem.analysis->prior),
            held_back ? "  but " : "", held_back ? diagnosis.doubt : "");
        run->stopped = !run->progress.report(line, run->progress.context);
    }
}

/* Until the model's own posterior is converged, or will not be. */
static void converge(Run *run, int model) {
    const double target = run->problem.analysis->effective_samples;
    while (has_budget(run, model)) {
        const Diagnosis diagnosis = stratum_diagnosis(run->strata[model]);
        if (diagnosis.effective_count >= target && diagnosis.beta == 1 &&
            (!diagnosis.doubt || run->doubting_rounds[model]++ >= ROUNDS_FOR_DOUBT)) {
            return;
        }
        const bool doubting = diagnosis.effective_count >= target;
        play_round(run, model,
                   doubting ? GROWTH_IN_DOUBT * diagnosis.effective_count
                            : AIM_BEYOND_TARGET * target - diagnosis.effective_count);
    }
}

static int posterior_count(const Analysis *analysis) {
    return analysis->model_count == 1 ? 1 : SINGLE_MODEL + analysis->model_count;
}

static Pool pool_at(const Run *run, int index) {
    return pool_create(run->problem.analysis, run->strata, MIN(index, SINGLE_MODEL),
                       MAX(0, index - SINGLE_MODEL));
}

/* Draws for the first posterior that is short of effective samples. False if there is none that
 * can be helped. */
static bool top_up(Run *run) {
    const Analysis *analysis = run->problem.analysis;
    for (int index = 0; index < posterior_count(analysis); index++) {
        Pool pool = pool_at(run, index);
        double more_effective = 0;
        const int model = pool_weakest_model(&pool, &more_effective);
        const bool is_short = pool.posterior.effective_samples < analysis->effective_samples;
        pool_free(&pool);
        if (is_short && has_budget(run, model)) {
            play_round(run, model, more_effective);
            converge(run, model);
            return true;
        }
    }
    return false;
}

static bool create_strata(Run *run, ChorusError *error) {
    const Analysis *analysis = run->problem.analysis;
    bool all_separate = true;
    for (int model = 0; model < analysis->model_count; model++) {
        run->strata[model] = stratum_create(&run->problem, model, error);
        if (!run->strata[model]) {
            return false;
        }
        all_separate &= stratum_kind(run->strata[model])->separates_phase;
    }
    run->problem.extrinsic =
        extrinsic_prior_from(analysis->prior, analysis->network.start_time, all_separate);
    const TimeRange window = run->problem.extrinsic.window;
    if (window.latest_s - window.earliest_s > WIDEST_TIME_PRIOR_S) {
        return bad_input(
            error, "the prior on the arrival time (deltaT) spans %.3g s, and the limit is %g s",
            window.latest_s - window.earliest_s, WIDEST_TIME_PRIOR_S);
    }
    run->problem.coordinates =
        coordinates_from(&run->problem.extrinsic, analysis->reference_frequency_hz);
    run->problem.ladder = ladder_create(&analysis->network, run->problem.extrinsic.times);
    return true;
}

static bool goes_on(const Run *run, ChorusError *error) {
    return !run->stopped || failure(error, "the run was stopped");
}

static bool sample_model(Run *run, int model, const Stratum *guide, ChorusError *error) {
    Stratum *stratum = run->strata[model];
    stratum_start(stratum, guide, random_branch(random_branch(run->random, FOR_MODELS), model));
    play_round(run, model, 0);
    if (!isfinite(stratum_diagnosis(stratum).log_evidence)) {
        return bad_input(error, "%s gives no likelihood at any of %d binaries from the prior",
                         run->problem.analysis->models[model].name, stratum_draws(stratum)->count);
    }
    converge(run, model);
    if (!run->stopped) {
        stratum_check(stratum);
        converge(run, model);
    }
    return goes_on(run, error);
}

/* The cheapest model explores, and guides the others. */
static bool sample_models(Run *run, ChorusError *error) {
    const int count = run->problem.analysis->model_count;
    int first = 0;
    for (int model = 1; model < count; model++) {
        if (stratum_kind(run->strata[model])->cost < stratum_kind(run->strata[first])->cost) {
            first = model;
        }
    }
    for (int turn = 0; turn < count; turn++) {
        if (!sample_model(run, (first + turn) % count, turn ? run->strata[first] : NULL, error)) {
            return false;
        }
    }
    while (top_up(run)) {
    }
    return goes_on(run, error);
}

static bool collect(const Run *run, Outcome *outcome, ChorusError *error) {
    const Analysis *analysis = run->problem.analysis;
    outcome->posterior_count = posterior_count(analysis);
    for (int index = 0; index < outcome->posterior_count; index++) {
        Pool pool = pool_at(run, index);
        outcome->posteriors[index] =
            pool_resample(&pool, random_branch(random_branch(run->random, FOR_RESAMPLING), index));
        pool_free(&pool);
    }
    for (int model = 0; model < analysis->model_count; model++) {
        outcome->models[model] = stratum_diagnostics(run->strata[model]);
        const ModelKind *kind = stratum_kind(run->strata[model]);
        /* The plain overlaps know nothing of a sample's calibration. */
        if (kind->jumps_with_phase && kind->jumps_with_phase(&analysis->models[model]) &&
            network_curve_values(&analysis->network) == 0 &&
            !restate_at_own_phase(analysis, model, outcome, error)) {
            return false;
        }
    }
    return true;
}

bool analysis_run(const Analysis *analysis, Progress progress, Store store, Outcome *outcome,
                  ChorusError *error) {
    const gint64 start_us = g_get_monotonic_time();
    const clock_t start_clock = clock();
    *outcome = (Outcome){0};
    Run run = {.problem = {.analysis = analysis, .store = store},
               .progress = progress,
               .random = {analysis->seed}};
    const bool sampled =
        create_strata(&run, error) && sample_models(&run, error) && collect(&run, outcome, error);
    for (int model = 0; model < analysis->model_count; model++) {
        stratum_free(run.strata[model]);
    }
    ladder_free(run.problem.ladder);
    outcome->wall_seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    outcome->cpu_seconds = (double)(clock() - start_clock) / CLOCKS_PER_SEC;
    return sampled;
}
