#include "analysis/run.h"

#include <glib.h>
#include <time.h>

#include "analysis/own_phase.h"
#include "analysis/pooling.h"
#include "analysis/search.h"

/* A model gives up after this many draws, and so many more for each effective sample wanted. */
enum { BASE_BUDGET = 100000, BUDGET_PER_SAMPLE = 30, MOST_ROUNDS = 120 };
/* Rounds that may be spent on a doubt once there are enough effective samples. */
enum { ROUNDS_FOR_DOUBT = 8 };
static const double GROWTH_IN_DOUBT = 0.25;

enum { FOR_MODELS, FOR_RESAMPLING, FOR_SEARCH };

typedef struct {
    const Analysis *analysis;
    Problem *problem;
    Progress progress;
    ChorusError *error;
    Random random;
    Stratum *strata[MAX_MODELS];
    int rounds[MAX_MODELS], doubting_rounds[MAX_MODELS];

} Run;

static bool has_budget(const Run *run, int model) {
    const long budget = BASE_BUDGET + (long)BUDGET_PER_SAMPLE * run->analysis->effective_samples;
    return stratum_draws(run->strata[model])->count < budget && run->rounds[model] < MOST_ROUNDS;
}

static bool report_round(const Run *run, int model) {
    const Analysis *analysis = run->analysis;
    const Diagnosis diagnosis = stratum_diagnosis(run->strata[model]);
    const bool held_back =
        diagnosis.doubt && diagnosis.effective_count >= analysis->effective_samples;
    g_autofree char *line =
        g_strdup_printf("%-16s round %2d  beta %-7.2g %6d draws %6.0f effective  ln B %.2f%s%s",
                        analysis->models[model].name, run->rounds[model], diagnosis.beta,
                        stratum_draws(run->strata[model])->count, diagnosis.effective_count,
                        diagnosis.log_evidence - prior_log_allowed_share(analysis->prior),
                        held_back ? "  but " : "", held_back ? diagnosis.doubt : "");
    return progress_report(run->progress, line, run->error);
}

static bool play_round(Run *run, int model, double more_effective) {
    Stratum *stratum = run->strata[model];
    const bool was_cold = stratum_diagnosis(stratum).beta == 1;
    stratum_round(stratum, more_effective);
    if (!was_cold && stratum_diagnosis(stratum).beta == 1 && !stratum_check(stratum, run->error)) {
        return false;
    }
    run->rounds[model]++;
    return report_round(run, model);
}

/* Until the model's own posterior is converged, or will not be. */
static bool converge(Run *run, int model) {
    const double target = run->analysis->effective_samples;
    while (has_budget(run, model)) {
        const Diagnosis diagnosis = stratum_diagnosis(run->strata[model]);
        const bool has_enough = diagnosis.effective_count >= target;
        if (has_enough && diagnosis.beta == 1 &&
            (!diagnosis.doubt || run->doubting_rounds[model]++ >= ROUNDS_FOR_DOUBT)) {
            break;
        }
        if (!play_round(run, model,
                        has_enough ? GROWTH_IN_DOUBT * diagnosis.effective_count
                                   : AIM_BEYOND_TARGET * target - diagnosis.effective_count)) {
            return false;
        }
    }
    return true;
}

static int posterior_count(const Analysis *analysis) {
    return analysis->model_count == 1 ? 1 : SINGLE_MODEL + analysis->model_count;
}

static Pool pool_at(const Run *run, int index) {
    return pool_create(run->problem, run->strata, MIN(index, SINGLE_MODEL),
                       MAX(0, index - SINGLE_MODEL));
}

/* Draws until no posterior needs more that it can get. */
static bool top_up(Run *run) {
    for (int index = 0; index < posterior_count(run->analysis);) {
        Pool pool = pool_at(run, index);
        const Need need = pool_need(&pool);
        pool_free(&pool);
        if (!(need.more_effective > 0) || !has_budget(run, need.model)) {
            index++;
        } else if (play_round(run, need.model, need.more_effective) && converge(run, need.model)) {
            index = 0;
        } else {
            return false;
        }
    }
    return true;
}

static bool sample_model(Run *run, int model, const Stratum *guide) {
    const Random random = random_branch(random_branch(run->random, FOR_MODELS), model);
    Stratum *stratum = run->strata[model] =
        stratum_create(run->problem, model, guide, random, run->error);
    if (!stratum || !play_round(run, model, 0)) {
        return false;
    }
    if (!isfinite(stratum_diagnosis(stratum).log_evidence)) {
        return bad_input(run->error, "%s gives no likelihood at any of %d binaries from the prior",
                         run->analysis->models[model].name, stratum_draws(stratum)->count);
    }
    return converge(run, model) && stratum_check(stratum, run->error) && converge(run, model);
}

/* The cheapest model explores, and guides the others. */
static bool sample_models(Run *run) {
    const int count = run->analysis->model_count;
    int first = 0;
    for (int model = 1; model < count; model++) {
        if (run->problem->kinds[model]->cost < run->problem->kinds[first]->cost) {
            first = model;
        }
    }
    if (!search_masses(run->problem, first, random_branch(run->random, FOR_SEARCH), run->progress,
                       run->error)) {
        return false;
    }
    for (int turn = 0; turn < count; turn++) {
        if (!sample_model(run, (first + turn) % count, turn ? run->strata[first] : NULL)) {
            return false;
        }
    }
    return true;
}

static bool collect(const Run *run, Outcome *outcome) {
    const Analysis *analysis = run->analysis;
    outcome->posterior_count = posterior_count(analysis);
    for (int index = 0; index < outcome->posterior_count; index++) {
        Pool pool = pool_at(run, index);
        outcome->posteriors[index] =
            pool_resample(&pool, random_branch(random_branch(run->random, FOR_RESAMPLING), index));
        pool_free(&pool);
    }
    for (int model = 0; model < analysis->model_count; model++) {
        outcome->models[model] = stratum_diagnostics(run->strata[model]);

        const ModelKind *kind = run->problem->kinds[model];
        /* The plain overlaps know nothing of a sample's calibration. */
        if (kind->jumps_with_phase && kind->jumps_with_phase(&analysis->models[model]) &&
            network_curve_values(&analysis->network) == 0 &&
            !restate_at_own_phase(analysis, model, outcome, run->error)) {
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
    Run run = {.analysis = analysis,
               .problem = problem_create(analysis, store, error),
               .progress = progress,
               .error = error,
               .random = {analysis->seed}};
    const bool sampled =
        run.problem && sample_models(&run) && top_up(&run) && collect(&run, outcome);
    for (int model = 0; model < analysis->model_count; model++) {
        stratum_free(run.strata[model]);
    }
    problem_free(run.problem);
    outcome->wall_seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    outcome->cpu_seconds = (double)(clock() - start_clock) / CLOCKS_PER_SEC;
    return sampled;
}
