#include "analysis/problem.h"

#include <glib.h>

/* The compressed data take memory in proportion to it: up to a gigabyte or two for each second. */
static const double WIDEST_TIME_PRIOR_S = 2.5;

static bool all_separate_phase(const Problem *problem) {
    bool all = true;
    for (int index = 0; index < problem->analysis->model_count; index++) {
        all &= problem->kinds[index]->separates_phase;
    }
    return all;
}

/* What follows from the extrinsic prior. */
static void complete(Problem *problem) {
    const Analysis *analysis = problem->analysis;
    problem->coordinates = coordinates_from(&problem->extrinsic, analysis->reference_frequency_hz);
    problem->focus = (Focus){.coordinates = &problem->coordinates};
    problem->ladder = ladder_create(&analysis->network, problem->extrinsic.times);
}

Problem *problem_create(const Analysis *analysis, Store store, ChorusError *error) {
    g_autofree Problem *problem = g_new(Problem, 1);
    *problem = (Problem){.analysis = analysis, .store = store, .sighting.log_evidence = -INFINITY};

    for (int index = 0; index < analysis->model_count; index++) {
        Model *model = model_create(&analysis->models[index], error);
        if (!model) {
            return NULL;
        }
        problem->kinds[index] = model->kind;

        model_free(model);
    }
    problem->extrinsic = extrinsic_prior_from(analysis->prior, analysis->network.start_time,
                                              all_separate_phase(problem));
    const double span_s = problem->extrinsic.window.latest_s - problem->extrinsic.window.earliest_s;
    if (span_s > WIDEST_TIME_PRIOR_S) {
        bad_input(error,
                  "the prior on the arrival time (deltaT) spans %.3g s, and the limit is %g s",
                  span_s, WIDEST_TIME_PRIOR_S);
        return NULL;
    }
    complete(problem);
    return g_steal_pointer(&problem);
}

Problem *problem_for_search(const Problem *problem) {
    Problem *relaxed = g_memdup2(problem, sizeof *problem);
    extrinsic_prior_relax(&relaxed->extrinsic, all_separate_phase(problem));
    complete(relaxed);
    return relaxed;
}

void problem_free(Problem *problem) {
    if (problem) {
        ladder_free(problem->ladder);
        g_free(problem);
    }
}
