#include <math.h>
#include <omp.h>

#include "cli/command.h"
#include "io/data/noise_file.h"
#include "io/data/simulation_file.h"
#include "io/journal.h"
#include "io/table.h"

enum { LONGEST_DURATION_S = 256, PROGRESS_INTERVAL_S = 10 };

typedef struct {
    Binary binary;
    View view;
    double duration_s;
    char digest[33];
    bool settled;
} Row;

typedef struct {
    MismatchSettings settings;
    NoiseCurve noise;
    Simulation *simulation; /* or NULL */
    const char *noise_name, *reference_name;
    bool aligned;
    int threads;
    Table *table;
    Journal *journal; /* or NULL */
    Row *rows;
    double *means, *deviations;
    int settled, failed;
    double last_report_s;
} Task;

static void task_clear(Task *task) {
    noise_curve_clear(&task->noise);
    simulation_free(task->simulation);
    table_free(task->table);
    g_clear_pointer(&task->journal, journal_close);
    g_free(task->rows);
    g_free(task->means);
    g_free(task->deviations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Task, task_clear)

static bool read_models(Options options, Task *task, ChorusError *error) {
    MismatchSettings *settings = &task->settings;
    ModelSettings *model = &settings->model;
    const char *name = option_text(options, "model", NULL);
    task->reference_name = option_text(options, "reference", NULL);
    if (!name || !task->reference_name) {
        return bad_input(error, "name both --model and --reference");
    }
    settings->minimum_frequency_hz = model->reference_frequency_hz = 20;
    model->maximum_frequency_hz = 2048;
    double *lowest_hz = &settings->minimum_frequency_hz;
    if (!option_within(options, "minimum-frequency", 1, 1000, lowest_hz, error) ||
        !option_within(options, "maximum-frequency", *lowest_hz + 1, 16384,
                       &model->maximum_frequency_hz, error) ||
        !option_within(options, "reference-frequency", 1, 1000, &model->reference_frequency_hz,
                       error)) {
        return false;
    }
    model->start_frequency_hz = *lowest_hz;
    if (!option_within(options, "start-frequency", 1, *lowest_hz, &model->start_frequency_hz,
                       error)) {
        return false;
    }
    settings->reference = *model;
    const bool is_file = strpbrk(task->reference_name, "./");
    g_strlcpy(settings->reference.name, is_file ? SIMULATION_MODEL_NAME : task->reference_name,
              sizeof model->name);
    g_strlcpy(model->name, name, sizeof model->name);
    task->simulation = is_file ? simulation_read(task->reference_name, error) : NULL;
    settings->reference.simulation = task->simulation;
    return !is_file || task->simulation;
}

static bool read_noise(Options options, Task *task, ChorusError *error) {
    const char *amplitude = option_text(options, "asd", NULL);
    if (amplitude && option_text(options, "psd", NULL)) {
        return bad_input(error, "give --psd or --asd, not both");
    }
    task->noise_name = amplitude ? amplitude : option_text(options, "psd", DEFAULT_MISMATCH_NOISE);
    task->settings.noise = &task->noise;
    return noise_file_read(task->noise_name, option_text(options, "detector", NULL),
                           amplitude ? AMPLITUDE_DENSITY : POWER_DENSITY, &task->noise, error);
}

static bool read_rows(const char *path, Task *task, ChorusError *error) {
    const ModelSettings *model = &task->settings.model;
    task->table = table_read(path, error);
    g_autofree Parameters *points =
        task->table
            ? table_parameters_for(task->table, task->aligned ? PART_INCLINATION : PART_SPINS,
                                   &task->settings.reference, NULL, error)
            : NULL;
    if (!points) {
        return false;
    }
    const int count = table_row_count(task->table);
    task->rows = g_new0(Row, count);
    task->means = g_new(double, count);
    task->deviations = g_new(double, count);
    for (int i = 0; i < count; i++) {
        Row *row = &task->rows[i];
        binary_from_parameters(&points[i], model->reference_frequency_hz, &row->binary, &row->view);
        row->duration_s = mismatch_duration_s(&row->binary, model->start_frequency_hz);
        if (row->duration_s > LONGEST_DURATION_S) {
            bad_input(error,
                      "this signal needs %g s, and the limit is %d: raise --minimum-frequency",
                      row->duration_s, LONGEST_DURATION_S);
            return table_error_at(task->table, i, error);
        }
    }
    return true;
}

static void settle(Task *task, int i, Mismatch mismatch) {
    task->means[i] = mismatch.mean;
    task->deviations[i] = mismatch.deviation;
    task->rows[i].settled = true;
    task->settled++;
}

static bool resume(const char *path, Task *task, ChorusError *error) {
    task->journal = journal_open(path, error);
    if (!task->journal) {
        return false;
    }
    const ModelSettings *model = &task->settings.model;
    g_autofree char *settings = g_strdup_printf(
        CHORUS_VERSION " %s %s %d %a %a %a %a", model->name, task->reference_name, task->aligned,
        task->settings.minimum_frequency_hz, model->maximum_frequency_hz, model->start_frequency_hz,
        model->reference_frequency_hz);
    const gssize curve_size = (gssize)sizeof(double) * task->noise.count;
    g_autoptr(GChecksum) shared = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(shared, (const guchar *)settings, -1);
    g_checksum_update(shared, (const guchar *)task->noise.frequency_hz, curve_size);
    g_checksum_update(shared, (const guchar *)task->noise.psd, curve_size);
    for (int i = 0; i < table_row_count(task->table); i++) {
        Row *row = &task->rows[i];
        g_autoptr(GChecksum) checksum = g_checksum_copy(shared);
        g_checksum_update(checksum, (const guchar *)&row->binary, sizeof row->binary);
        g_checksum_update(checksum, (const guchar *)&row->view, sizeof row->view);
        g_strlcpy(row->digest, g_checksum_get_string(checksum), sizeof row->digest);
        Mismatch mismatch;
        if (journal_find(task->journal, row->digest, &mismatch)) {
            settle(task, i, mismatch);
        }
    }
    fprintf(stderr, "%s holds %d of the %d rows.\n", path, task->settled,
            table_row_count(task->table));
    return true;
}

/* One thread at a time. `trouble` is NULL if all went well. A row where a model fails gets NaN. */
static bool record(Task *task, int i, Mismatch mismatch, ChorusError *trouble, ChorusError *error) {
    if (trouble) {
        table_error_at(task->table, i, trouble);
        if (trouble->status == CHORUS_BAD_INPUT) {
            *error = *trouble;
            return false;
        }
        fprintf(stderr, "%s\n", trouble->message);
        task->failed++;
    }
    settle(task, i, trouble ? (Mismatch){NAN, NAN} : mismatch);
    if (omp_get_wtime() > task->last_report_s + PROGRESS_INTERVAL_S) {
        task->last_report_s = omp_get_wtime();
        fprintf(stderr, "%d of %d rows\n", task->settled, table_row_count(task->table));
    }
    return trouble || !task->journal ||
           journal_add(task->journal, task->rows[i].digest, mismatch, error);
}

static bool compute(Task *task, Mismatcher **workspaces, ChorusError *error) {
    _Atomic bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(task->threads)
    for (int i = 0; i < table_row_count(task->table); i++) {
        const Row *row = &task->rows[i];
        if (!ok || row->settled || row->duration_s != task->settings.model.duration_s) {
            continue;
        }
        Mismatcher *workspace = workspaces[omp_get_thread_num()];
        Mismatch mismatch = {0};
        ChorusError trouble;
        const bool found =
            task->aligned
                ? mismatch_aligned(workspace, &row->binary, row->view, &mismatch, &trouble)
                : mismatch_averaged(workspace, &row->binary, &mismatch, &trouble);
#pragma omp critical
        ok = ok && record(task, i, mismatch, found ? NULL : &trouble, error);
    }
    return ok;
}

/* A model's workspace serves one duration. */
static bool compute_duration(Task *task, double duration_s, ChorusError *error) {
    int waiting = 0;
    for (int i = 0; i < table_row_count(task->table); i++) {
        waiting += !task->rows[i].settled && task->rows[i].duration_s == duration_s;
    }
    task->settings.model.duration_s = task->settings.reference.duration_s = duration_s;
    g_autoptr(GPtrArray) workspaces =
        g_ptr_array_new_with_free_func((GDestroyNotify)mismatcher_free);
    for (int thread = 0; waiting > 0 && thread < task->threads; thread++) {
        g_ptr_array_add(workspaces, mismatcher_create(&task->settings, error));
        if (!workspaces->pdata[thread]) {
            return false;
        }
    }
    return waiting == 0 || compute(task, (Mismatcher **)workspaces->pdata, error);
}

static void set_label(Table *table, const char *column, const char *label) {
    g_autofree const char **texts = g_new(const char *, table_row_count(table));
    for (int i = 0; i < table_row_count(table); i++) {
        texts[i] = label;
    }
    table_set_texts(table, column, texts);
}

static bool print_rows(const Task *task, ChorusError *error) {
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
    const Options options = arguments->options;
    const char *journal = option_text(options, "resume", NULL);
    g_auto(Task) task = {.aligned = option_text(options, "aligned", NULL),
                         .threads = omp_get_num_procs(),
                         .last_report_s = omp_get_wtime()};
    bool ok = option_whole(options, "threads", 1, 1024, &task.threads, error) &&
              read_models(options, &task, error) && read_noise(options, &task, error) &&
              read_rows(arguments->operands[0], &task, error) &&
              (!journal || resume(journal, &task, error));
    for (int duration_s = 1; ok && duration_s <= LONGEST_DURATION_S; duration_s *= 2) {
        ok = compute_duration(&task, duration_s, error);
    }
    return ok && print_rows(&task, error);
}

static const OptionHelp OPTIONS[] = {
    {"model", "NAME", "The model to judge"},
    {"reference", "NAME|FILE", "A model, a surrogate, or the file of a simulation"},
    {"psd", "FILE", "The noise's power; " DEFAULT_MISMATCH_NOISE " by default"},
    {"asd", "FILE", "Or its amplitude"},
    {"detector", "NAME", "Whose curve to take, from a file with several"},
    {"aligned", NULL, "Optimise over time and phase alone, at each point's own inclination"},
    {"minimum-frequency", "HZ", "20 by default"},
    {"maximum-frequency", "HZ", "2048 by default"},
    {"reference-frequency", "HZ", "Where the spins are given; 20 by default"},
    {"start-frequency", "HZ", "Where the (2,2) mode starts; by default the minimum frequency"},
    {"resume", "FILE", "Keep finished rows in this file, and compute only those that it lacks"},
    {"threads", "N", "By default one for each core"},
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
