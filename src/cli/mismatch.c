#include "cli/jobs.h"
#include "cli/mismatch_jobs.h"
#include "io/accuracy/mismatch_table.h"

static void set_label(Table *table, const char *column, const char *label) {
    g_autofree const char **texts = g_new(const char *, table_row_count(table));
    for (int i = 0; i < table_row_count(table); i++) {
        texts[i] = label;
    }
    table_set_texts(table, column, texts);
}

static bool print_rows(const MismatchTable *task, ChorusError *error) {
    g_autofree char *noise = g_path_get_basename(task->noise_name);
    g_autofree char *band =
        g_strdup_printf("%s:%g-%gHz", noise, task->settings.minimum_frequency_hz,
                        task->settings.model.maximum_frequency_hz);
    set_label(task->table, "model", task->settings.model.name);
    set_label(task->table, "reference", task->settings.reference.name);
    set_label(task->table, "noise_curve", band);
    table_set_numbers(task->table, "mismatch", task->means);
    table_set_numbers(task->table, "mismatch_std", task->deviations);
    return table_write(task->table, stdout, error) &&
           (task->failed == 0 ||
            failure(error, "%d of the %d rows have no mismatch", task->failed, task->settled));
}

static bool run(const Arguments *arguments, ChorusError *error) {
    g_autoptr(Table) points = table_read(arguments->operands[0], error);
    g_auto(MismatchTable) task = {0};
    bool is_local = true;
    if (!points || !runs_locally(arguments->options, &is_local, error) ||
        !mismatch_table_prepare(points, arguments->options, PROGRESS_ON_STDERR, &task, error)) {
        return false;
    }
    return is_local ? mismatch_table_compute(&task, error) && print_rows(&task, error)
                    : submit_mismatches(points, arguments->options, error);
}

static const OptionHelp OPTIONS[] = {
    MISMATCH_OPTIONS,
    SCHEDULER_OPTIONS,
    {"outdir", "FOLDER", "For a scheduler's jobs, and the table that they make, mismatch.tsv"},
    {"jobs", "N", "How many to share the rows among; 20 by default"},
    {"resources", "CONFIG", "A file with the keys for them, such as request-memory or accounting"},
    {0},
};

const Command MISMATCH_COMMAND = {
    .name = "mismatch",
    .operands = "POINTS",
    .summary = "Print the points with a model's mismatch against a reference",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS,
    .run = run,
};
