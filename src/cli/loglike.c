#include <math.h>
#include <omp.h>

#include "cli/points.h"
#include "likelihood/plain.h"

static bool loglike(const Arguments *arguments, ChorusError *error) {
    g_auto(Points) points = {0};
    if (!points_load(arguments, LOAD_DATA, PART_PLACE, &points, error)) {
        return false;
    }
    const Network *network = &points.job->analysis.network;
    g_autofree double *values = g_new(double, points.count);
    int failures = 0;
#pragma omp parallel num_threads(points.threads) reduction(+ : failures)
    {
        Model *model = points.models[omp_get_thread_num()];
        PlainLikelihood *likelihood = plain_likelihood_create(network);
#pragma omp for schedule(dynamic)
        for (int row = 0; row < points.count; row++) {
            Overlaps overlaps;
            const bool done = plain_overlaps(likelihood, model, &points.parameters[row], &overlaps);
            values[row] = done ? overlaps_log_likelihood(&overlaps, network->count) : -INFINITY;
            failures += !done;
        }
        plain_likelihood_free(likelihood);
    }
    points_report_failures(&points, failures, "-inf");
    Table *output = table_create("the output", points.count);
    table_set_numbers(output, "log_likelihood", values);
    const bool done = table_write(output, stdout, error);
    table_free(output);
    return done;
}

const Command LOGLIKE_COMMAND = {
    .name = "loglike",
    .operands = "CONFIG POINTS",
    .summary = "Print ln of the likelihood's ratio to noise at each point, on the full grid",
    .least_operands = 2,
    .most_operands = 2,
    .takes_keys = true,
    .run = loglike,
};
