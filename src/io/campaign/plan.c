#include "io/campaign/plan.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "io/campaign/cells.h"
#include "io/campaign/files.h"
#include "io/campaign/names.h"
#include "io/campaign/overrides.h"
#include "io/config/config.h"
#include "io/prior/json.h"
#include "io/run/run_result.h"
#include "model/simulation/simulation.h"

enum { SEED_HEX_DIGITS = 12 };

/* How many rows must be refused, with none that loads, before the whole table is. */
enum { ROWS_TO_TRY = 50 };

typedef struct {
    const Job *job;
    const Table *points;
    Purpose purpose;
    GStrv names;
    GChecksum *shared;     /* of all that the rows share */
    GHashTable *unchanged; /* the input checksums that still hold */
} Planner;

/* What the files of the prior and the noise hold counts, as well as their names. */
static GChecksum *shared_checksum(const Job *job) {
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *settings = run_analysis_checksum(job);
    json_auto_t *prior = prior_as_json(job->analysis.prior);
    g_autofree char *prior_text = json_dumps(prior, 0);
    g_checksum_update(checksum, (const guchar *)settings, -1);
    g_checksum_update(checksum, (const guchar *)prior_text, -1);
    const Network *network = &job->analysis.network;
    for (int i = 0; i < network->count; i++) {
        for (int k = network->first_bin; k < network->end_bin; k++) {
            /* Rounded, since another processor may differ in the last digits. */
            const float level = (float)log1p(network->detectors[i].inverse_psd[k]);
            g_checksum_update(checksum, (const guchar *)&level, sizeof level);
        }
    }
    return checksum;
}

/* A row's seeds follow from its name, so that adding or moving other rows leaves it as it was. */
static char *row_seed(const Job *job, const char *key, const char *name) {
    g_autofree char *text =
        g_strdup_printf("%s %.0f %s", key, config_number(job->config, key), name);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[SEED_HEX_DIGITS] = '\0';
    return g_strdup_printf("%" G_GUINT64_FORMAT, g_ascii_strtoull(digest, NULL, 16));
}

static json_t *row_task(const Planner *planner, int row) {
    g_autoptr(GChecksum) checksum = g_checksum_copy(planner->shared);
    g_autoptr(Table) cells = table_of_rows(planner->points, row, 1);
    g_autofree char *text = table_as_text(cells);
    g_autofree char *seed = row_seed(planner->job, "sampling-seed", planner->names[row]);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_update(checksum, (const guchar *)seed, -1);
    const Purpose *purpose = &planner->purpose;
    g_autofree char *changes = g_strdup_printf(" %a %a", purpose->snr, purpose->likelihood_scale);
    g_checksum_update(checksum, (const guchar *)changes, -1);
    return json_pack("{ss sf sf ss*}", "checksum", g_checksum_get_string(checksum), "snr",
                     purpose->snr, "likelihood_scale", purpose->likelihood_scale, "cutoffs",
                     purpose->cutoffs);
}

/* Whether the files that a finished row read now hold something else. Rows with the same checksum
 * read the same files. Where those are gone, or no checksum was kept, the results stand. */
static bool inputs_changed(const Planner *planner, const char *folder, const json_t *outcome) {
    const char *recorded = text_in(outcome, "input_checksum");
    if (!*recorded || g_hash_table_contains(planner->unchanged, recorded)) {
        return false;
    }
    g_autofree char *config = g_build_filename(folder, CONFIG_FILE, NULL);
    g_autoptr(Job) job = analysis_load(config, (Options){0}, LOAD_EVERYTHING, &(ChorusError){0});
    if (job && strcmp(job->input_checksum, recorded) != 0) {
        return true;
    }
    g_hash_table_add(planner->unchanged, g_strdup(recorded));
    return false;
}

/* A row that has results must have been given the same analysis. It may gain or lose its
 * consistency test. */
static bool check_row(const Planner *planner, int row, ChorusError *error) {
    g_autofree char *folder = g_build_filename(planner->job->outdir, planner->names[row], NULL);
    json_auto_t *outcome = folder_read_json(folder, OUTCOME_FILE, &(ChorusError){0});
    if (planner->job->overwrite_outdir || !json_object_get(outcome, "scores")) {
        return true;
    }
    json_auto_t *task = row_task(planner, row);
    const json_t *done = json_object_get(outcome, "task");
    return (strcmp(text_in(task, "checksum"), text_in(done, "checksum")) == 0 &&
            !inputs_changed(planner, folder, outcome)) ||
           bad_input(
               error,
               "%s holds the results of other settings, other files or another binary; choose "
               "another outdir, or replace them with --overwrite-outdir True",
               folder);
}

static char *row_settings(const Job *job, const char *name, const Table *cells, const char *folder,
                          ChorusError *error) {
    g_autofree char *shared = g_build_filename(job->outdir, SETTINGS_FILE, NULL);
    g_autofree char *injection = g_build_filename(folder, INJECTION_FILE, NULL);
    g_autofree char *sampling_seed = row_seed(job, "sampling-seed", name);
    g_autofree char *generation_seed = row_seed(job, "generation-seed", name);
    g_autoptr(GArray) keys = keys_create((Options){0});
    add_key(keys, "label", name);
    add_key(keys, "outdir", folder);
    add_key(keys, "injection-file", injection);
    add_key(keys, "sampling-seed", sampling_seed);
    add_key(keys, "generation-seed", generation_seed);
    add_row_keys(cells, keys);
    const bool needs_simulation =
        g_strcmp0(config_text(job->config, MODEL_KEY), SIMULATION_MODEL_NAME) == 0 &&
        g_strcmp0(config_text(job->config, SIMULATION_KEY), FROM_ROW) == 0;
    if (needs_simulation && !has_key_column(cells, SIMULATION_KEY) &&
        !has_key_column(cells, MODEL_KEY)) {
        add_key(keys, SIMULATION_KEY, "None"); /* so that the row says what it lacks */
    }
    Config *config = config_read(shared, options_of(keys), error);
    char *settings = config ? config_as_text(config) : NULL;
    config_free(config);
    return settings;
}

static const char *given_file(const Planner *planner) {
    return planner->purpose.snr > 0 ? UNSCALED_FILE : INJECTION_FILE;
}

static bool plan_row(const Planner *planner, int row, GPtrArray *waiting, ChorusError *error) {
    g_autofree char *folder = g_build_filename(planner->job->outdir, planner->names[row], NULL);
    json_auto_t *task = row_task(planner, row);
    json_auto_t *outcome = row_outcome(folder);
    if (outcome_has_results(outcome) && json_equal(task, json_object_get(outcome, "task")) &&
        !inputs_changed(planner, folder, outcome)) {
        return true;
    }
    g_autoptr(Table) cells = row_cells(planner->points, row);
    g_autofree char *settings =
        row_settings(planner->job, planner->names[row], cells, folder, error);
    if (!settings) {
        return table_error_at(planner->points, row, error);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return bad_input(error, "cannot create %s: %s", folder, g_strerror(errno));
    }
    g_autofree char *old = g_build_filename(folder, OUTCOME_FILE, NULL);
    g_unlink(old);
    if (planner->purpose.snr > 0) {
        supply_distance(cells);
    }
    g_ptr_array_add(waiting, g_strdup(folder));
    return folder_write_table(folder, given_file(planner), cells, error) &&
           folder_write_text(folder, CONFIG_FILE, settings, error) &&
           folder_write_json(folder, TASK_FILE, task, error);
}

static bool write_plan(const Planner *planner, ChorusError *error) {
    const Job *job = planner->job;
    if (g_mkdir_with_parents(job->outdir, 0777) != 0) {
        return bad_input(error, "outdir: cannot create %s: %s", job->outdir, g_strerror(errno));
    }
    json_t *names = json_array();
    for (char **name = planner->names; *name; name++) {
        json_array_append_new(names, json_string(*name));
    }
    json_auto_t *plan =
        json_pack("{ss ss sf so}", "kind", planner->purpose.is_pp_test ? "pp" : "campaign", "seed",
                  config_text(job->config, "sampling-seed"), "likelihood_scale",
                  planner->purpose.likelihood_scale, "names", names);
    return folder_write_text(job->outdir, SETTINGS_FILE, job->settings, error) &&
           folder_write_json(job->outdir, PLAN_FILE, plan, error);
}

Job *row_load_signal(const char *folder, const char *file, ChorusError *error) {
    g_autofree char *config = g_build_filename(folder, CONFIG_FILE, NULL);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return analysis_load(config, (Options){1, &(Option){"injection-file", path}}, LOAD_DATA, error);
}

/* A fault of the whole table, such as a missing column, is found before any job starts. It goes
 * backwards, so that the error is that of the first row. */
static bool check_some_row_loads(const Planner *planner, const GPtrArray *folders,
                                 ChorusError *error) {
    const int count = (int)folders->len;
    const int tries = MIN(count, ROWS_TO_TRY);
    for (int i = tries - 1; i >= 0; i--) {
        g_autoptr(Job) job =
            row_load_signal(folders->pdata[i * count / tries], given_file(planner), error);
        if (job || error->status != CHORUS_BAD_INPUT) {
            return true;
        }
    }
    table_error_at(planner->points, 0, error);
    return error_within(error, "none of the %d rows tried can be injected", tries);
}

GPtrArray *campaign_plan(const Job *job, const Table *points, Purpose purpose, ChorusError *error) {
    g_auto(GStrv) names = row_names(points, error);
    g_autoptr(GChecksum) shared = shared_checksum(job);
    g_autoptr(GHashTable) unchanged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Planner planner = {job, points, purpose, names, shared, unchanged};
    g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(g_free);
    bool done = names && check_columns(points, error);
    for (int row = 0; done && names[row]; row++) {
        done = check_row(&planner, row, error);
    }
    done = done && write_plan(&planner, error);
    for (int row = 0; done && names[row]; row++) {
        done = plan_row(&planner, row, waiting, error);
    }
    if (done && (int)waiting->len == table_row_count(points)) {
        done = check_some_row_loads(&planner, waiting, error);
    }
    return done ? g_steal_pointer(&waiting) : NULL;
}
