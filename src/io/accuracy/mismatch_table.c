#include "io/accuracy/mismatch_table.h"

#include <math.h>
#include <omp.h>

#include "accuracy/band.h"
#include "base/progress.h"
#include "io/data/noise_file.h"
#include "io/data/simulation_file.h"

enum { LONGEST_DURATION_S = 256, PROGRESS_INTERVAL_S = 10 };

typedef struct {
    char text[33];
} RowDigest;

typedef struct MismatchRow {
    Binary binary;
    View view;
    double duration_s;
    RowDigest digest;
    bool settled;
} Row;

void mismatch_table_clear(MismatchTable *task) {
    noise_curve_clear(&task->noise);
    simulation_free(task->simulation);
    g_free(task->simulation_checksum);
    g_clear_pointer(&task->journal, journal_close);
    g_free(task->rows);
    g_free(task->means);
    g_free(task->deviations);
}

static bool read_models(Options options, MismatchTable *task, ChorusError *error) {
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
    g_autoptr(GChecksum) content = g_checksum_new(G_CHECKSUM_SHA256);
    task->simulation = is_file ? simulation_read(task->reference_name, content, error) : NULL;
    task->simulation_checksum = is_file ? g_strdup(g_checksum_get_string(content)) : NULL;
    settings->reference.simulation = task->simulation;
    return !is_file || task->simulation;
}

static bool read_noise(Options options, MismatchTable *task, ChorusError *error) {
    const char *amplitude = option_text(options, "asd", NULL);
    if (amplitude && option_text(options, "psd", NULL)) {
        return bad_input(error, "give --psd or --asd, not both");
    }
    task->noise_name = amplitude ? amplitude : option_text(options, "psd", DEFAULT_MISMATCH_NOISE);
    task->settings.noise = &task->noise;
    return noise_file_read(task->noise_name, option_text(options, "detector", NULL),
                           amplitude ? AMPLITUDE_DENSITY : POWER_DENSITY, &task->noise, error);
}

static bool read_rows(MismatchTable *task, ChorusError *error) {
    const ModelSettings *model = &task->settings.model;
    g_autofree Parameters *points =
        table_parameters_for(task->table, task->aligned ? PART_INCLINATION : PART_SPINS,
                             &task->settings.reference, NULL, error);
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
        row->duration_s = band_duration_s(&row->binary, model->start_frequency_hz);
        if (row->duration_s > LONGEST_DURATION_S) {
            bad_input(error,
                      "this signal needs %g s, and the limit is %d: raise --minimum-frequency",
                      row->duration_s, LONGEST_DURATION_S);
            return table_error_at(task->table, i, error);
        }
    }
    return true;
}

static void settle(MismatchTable *task, int i, Mismatch mismatch) {
    task->means[i] = mismatch.mean;
    task->deviations[i] = mismatch.deviation;
    task->rows[i].settled = true;
    task->settled++;
}

/* Takes the line over. */
static bool tell(const MismatchTable *task, char *line, ChorusError *error) {
    g_autofree char *owned = line;
    return progress_report(task->progress, owned, error);
}

static RowDigest row_digest(const GChecksum *start, const char *ending) {
    g_autoptr(GChecksum) checksum = g_checksum_copy(start);
    g_checksum_update(checksum, (const guchar *)(ending ? ending : ""), -1);
    RowDigest digest;
    g_strlcpy(digest.text, g_checksum_get_string(checksum), sizeof digest.text);
    return digest;
}

static bool resume(const char *path, MismatchTable *task, ChorusError *error) {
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
        /* A journal may hold a simulation's rows under its name alone. */
        const RowDigest by_name = row_digest(checksum, NULL);
        row->digest = row_digest(checksum, task->simulation_checksum);
        Mismatch mismatch;
        if (journal_find(task->journal, row->digest.text, &mismatch) ||
            journal_find(task->journal, by_name.text, &mismatch)) {
            settle(task, i, mismatch);
        }
    }
    return tell(task,
                g_strdup_printf("%s holds %d of the %d rows.", path, task->settled,
                                table_row_count(task->table)),
                error);
}

static bool report_count(MismatchTable *task, ChorusError *error) {
    if (omp_get_wtime() < task->last_report_s + PROGRESS_INTERVAL_S) {
        return progress_report(task->progress, NULL, error);
    }
    task->last_report_s = omp_get_wtime();
    return tell(task, g_strdup_printf("%d of %d rows", task->settled, table_row_count(task->table)),
                error);
}

/* One thread at a time. `trouble` is NULL if all went well. A row where a model fails gets NaN. */
static bool record(MismatchTable *task, int i, Mismatch mismatch, ChorusError *trouble,
                   ChorusError *error) {
    if (trouble) {
        table_error_at(task->table, i, trouble);
        if (trouble->status == CHORUS_BAD_INPUT) {
            *error = *trouble;
            return false;
        }
        task->failed++;
    }
    settle(task, i, trouble ? (Mismatch){NAN, NAN} : mismatch);
    if (trouble) {
        return progress_report(task->progress, trouble->message, error);
    }
    return (!task->journal ||
            journal_add(task->journal, task->rows[i].digest.text, mismatch, error)) &&
           report_count(task, error);
}

static bool compute(MismatchTable *task, Mismatcher **workspaces, ChorusError *error) {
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
#pragma omp critical(mismatch_record)
        ok = ok && record(task, i, mismatch, found ? NULL : &trouble, error);
    }
    return ok;
}

/* A model's workspace serves one duration. */
static bool compute_duration(MismatchTable *task, double duration_s, ChorusError *error) {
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

bool mismatch_table_prepare(Table *points, Options options, ChorusProgress progress,
                            MismatchTable *task, ChorusError *error) {
    const char *journal = option_text(options, "resume", NULL);
    *task = (MismatchTable){.table = points,
                            .progress = progress,

                            .threads = omp_get_num_procs(),
                            .last_report_s = omp_get_wtime()};
    static const char *const FLAG[] = {"False", "True", NULL};
    int aligned = 0;
    if (!option_choice(options, "aligned", FLAG, &aligned, error)) {
        return false;
    }
    task->aligned = aligned;
    return option_whole(options, "threads", 1, 1024, &task->threads, error) &&
           read_models(options, task, error) && read_noise(options, task, error) &&
           read_rows(task, error) && (!journal || resume(journal, task, error));
}

bool mismatch_table_compute(MismatchTable *task, ChorusError *error) {
    bool ok = true;
    for (int duration_s = 1; ok && duration_s <= LONGEST_DURATION_S; duration_s *= 2) {
        ok = compute_duration(task, duration_s, error);
    }
    return ok;
}
