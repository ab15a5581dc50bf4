#include "cli/command.h"
#include "io/accuracy/weigher.h"

static bool print_weights(const Weigher *weigher, Table *points, ChorusError *error) {
    const int rows = table_row_count(points);
    g_autofree double *mismatches = g_new(double, (size_t)rows * weigher->count);
    g_autofree double *weights = g_new(double, (size_t)rows * weigher->count);
    if (!weigher_weigh(weigher, points, mismatches, weights, error)) {
        return false;
    }
    g_autoptr(Table) table = table_create("the weights", rows);
    for (int column = 0; column < 2 * weigher->count; column++) {
        const int m = column % weigher->count;
        const bool is_weight = column >= weigher->count;
        g_autofree char *name =
            g_strconcat(is_weight ? "weight_" : "mismatch_", weigher->models[m].name, NULL);
        table_set_numbers(table, name, (is_weight ? weights : mismatches) + (size_t)m * rows);
    }
    return table_write(table, stdout, error);
}

static bool run(const Arguments *arguments, ChorusError *error) {
    g_autoptr(Weigher) weigher = weigher_create(arguments->options, error);
    g_autoptr(Table) table = weigher ? table_read(arguments->operands[0], error) : NULL;
    return table && print_weights(weigher, table, error);
}

const Command WEIGHTS_COMMAND = {
    .name = "weights",
    .operands = "POINTS",
    .summary = "Print each model's fitted mismatch and prior weight at each point",
    .least_operands = 1,
    .most_operands = 1,
    .options = WEIGHER_OPTIONS,
    .run = run,
};
