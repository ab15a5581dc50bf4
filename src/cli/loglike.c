#include <math.h>

#include "cli/points.h"

static bool loglike(const Arguments *arguments, ChorusError *error) {
    g_auto(Points) points = {0};
    if (!points_load(arguments, LOAD_DATA, PART_PLACE, &points, error)) {
        return false;
    }
    g_autofree double *values = g_new(double, points.count);
    if (!evaluator_log_likelihoods(points.evaluator, 0, points.parameters, points.count,
                                   (ChorusProgress){0}, values, error)) {
        return false;
    }
    int failures = 0;
    for (int row = 0; row < points.count; row++) {
        failures += values[row] == -INFINITY;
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
