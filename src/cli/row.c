#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "cli/command.h"
#include "cli/imrct_runs.h"
#include "cli/run.h"
#include "io/campaign/files.h"
#include "io/campaign/findings.h"
#include "io/campaign/plan.h"
#include "io/consistency/verdicts.h"
#include "io/run/run_result.h"

/* The noise is already drawn from the true curve. Dividing the curve by a factor then multiplies
 * every inner product, and so ln L, by just that. */
static void scale_likelihood(Job *job, double scale) {
    const Network *network = &job->analysis.network;
    for (int i = 0; i < network->count; i++) {
        for (int k = 0; k < network->end_bin; k++) {
            network->detectors[i].inverse_psd[k] *= scale;
        }
    }
    g_autofree char *settings = job->settings;
    job->settings =
        g_strdup_printf("%s# WRONG ON PURPOSE: ln L is scaled by %g.\n", settings, scale);
}

static bool scale_distance(const char *folder, double snr, ChorusError *error) {
    g_autofree char *path = g_build_filename(folder, UNSCALED_FILE, NULL);
    g_autoptr(Job) job = row_load_signal(folder, UNSCALED_FILE, error);
    g_autoptr(Table) point = job ? table_read(path, error) : NULL;
    if (!point) {
        return false;
    }
    const Parameters *injection = &job->analysis.injection;
    const double distance_mpc = injection->luminosity_distance * injected_snr(job) / snr;
    table_set_numbers(point, "luminosity_distance", &distance_mpc);
    /* Masses in the source's frame would change with the distance. */
    table_set_numbers(point, "mass_1", &injection->mass_1);
    table_set_numbers(point, "mass_2", &injection->mass_2);
    return folder_write_table(folder, INJECTION_FILE, point, error);
}

static bool has_samples(const Outcome *outcome, ChorusError *error) {
    for (int i = 0; i < outcome->posterior_count; i++) {
        if (outcome->posteriors[i].sample_count == 0) {
            return failure(error, "no samples: %s", outcome->posteriors[i].doubt);
        }
    }
    return true;
}

static bool analyse(const Job *job, json_t *findings, ChorusError *error) {
    Outcome outcome = {0};
    const bool sampled = run_prepare_outdir(job, error) && run_job(job, stderr, &outcome, error) &&
                         has_samples(&outcome, error);
    if (sampled) {
        add_run_findings(findings, job, &outcome);
    }
    const bool converged = sampled && check_converged(job, &outcome, error);
    outcome_free(&outcome);
    return converged;
}

static bool test_consistency(const char *folder, const Job *job, const char *list,
                             ChorusError *error) {
    Cutoffs cutoffs;
    g_autoptr(GArray) rows = cutoffs_read(list, &cutoffs, error)
                                 ? run_consistency_tests(job, cutoffs, false, error)
                                 : NULL;
    g_autoptr(Table) table = rows ? verdicts_table(rows) : NULL;
    return table && folder_write_table(folder, CONSISTENCY_FILE, table, error) &&
           check_tests_converged(rows, error);
}

static bool do_task(const char *folder, const json_t *task, Options keys, json_t *findings,
                    ChorusError *error) {
    const double snr = number_in(task, "snr");
    if (snr > 0 && !scale_distance(folder, snr, error)) {
        return false;
    }
    g_autofree char *config = g_build_filename(folder, CONFIG_FILE, NULL);
    g_autoptr(Job) job = analysis_load(config, keys, LOAD_EVERYTHING, error);
    if (!job) {
        return false;
    }
    fputs(job->notes->str, stderr);
    add_injection_findings(findings, job);
    const double scale = number_in(task, "likelihood_scale");
    if (scale != 1) {
        scale_likelihood(job, scale);
    }
    const bool converged = analyse(job, findings, error);
    if (!json_object_get(task, "cutoffs") || !json_object_get(findings, "scores")) {
        return converged;
    }
    /* The test may use its error as it goes, and the run's must outlast that. */
    ChorusError cause;
    if (!test_consistency(folder, job, text_in(task, "cutoffs"), &cause)) {
        *error = cause;
        return false;
    }
    return converged;
}

static bool row(const Arguments *arguments, ChorusError *error) {
    const char *folder = arguments->operands[0];
    json_auto_t *task = folder_read_json(folder, TASK_FILE, error);
    if (!task) {
        return error_within(error, "%s is no row of a campaign", folder);
    }
    /* A row that was submitted twice runs once, where the file system has locks. */
    g_autofree char *lock_path = g_build_filename(folder, ".lock", NULL);
    g_autofd int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    flock(lock, LOCK_EX);
    json_auto_t *earlier = row_outcome(folder);
    if (outcome_has_results(earlier)) {
        return true;
    }
    json_auto_t *findings = json_object();
    const bool done = do_task(folder, task, arguments->options, findings, error);
    return row_record(folder, task, findings, done ? NULL : error, error) && done;
}

const Command ROW_COMMAND = {
    .name = "row",
    .operands = "FOLDER",
    .summary = "Run one row of a planned campaign, unless it has results",
    .least_operands = 1,
    .most_operands = 1,
    .options = (const OptionHelp[]){{"threads", "N", "In place of the row's own setting"}, {0}},
    .run = row,
};
