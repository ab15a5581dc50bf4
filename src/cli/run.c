#include "cli/run.h"

#include <stdio.h>

#include "cli/jobs.h"
#include "io/campaign/files.h"
#include "io/run/run_result.h"
#include "io/run/run_summary.h"

bool run_job(const Job *job, FILE *stream, Outcome *outcome, ChorusError *error) {
    if (!run_to_files(job, PROGRESS_ON_STDERR, outcome, error)) {
        return false;
    }
    g_autofree char *summary = run_summary(job, outcome);
    fputs(summary, stream);
    return true;
}

/* The job reads the settings as understood, so that a restart has the same seeds. */
static bool submit_run(const Job *job, Options options, ChorusError *error) {
    g_autoptr(Submission) submission = NULL;
    const char *folder = begin_submission(options, job->config, &submission, error)
                             ? submission_open(submission, job->outdir, error)
                             : NULL;
    if (!folder) {
        return false;
    }
    g_autofree char *config = g_build_filename(folder, CONFIG_FILE, NULL);
    g_autofree char *log = g_build_filename(folder, LOG_FILE, NULL);
    g_autofree char *line = program_line(
        (const char *[]){"run", config, "--threads", submission_threads(submission), NULL});
    return folder_write_text(folder, CONFIG_FILE, job->settings, error) &&
           submission_add(submission, line, log, false, error) &&
           submit(submission, options, log, error);
}

static bool run(const Arguments *arguments, ChorusError *error) {
    g_autoptr(Job) job =
        analysis_load(arguments->operands[0], arguments->keys, LOAD_EVERYTHING, error);
    bool is_local = true;
    if (!job || !runs_locally(arguments->options, &is_local, error) ||
        !run_prepare_outdir(job, error)) {
        return false;
    }
    fputs(job->notes->str, stderr);
    if (!is_local) {
        return submit_run(job, arguments->options, error);
    }
    Outcome outcome = {0};
    const bool written = run_job(job, stdout, &outcome, error);
    if (written) {
        print_report_hint(job->outdir);
    }
    const bool done = written && check_converged(job, &outcome, error);
    outcome_free(&outcome);
    return done;
}

const Command RUN_COMMAND = {
    .name = "run",
    .operands = "CONFIG",
    .summary = "Sample the posterior, and write it as bilby results",
    .least_operands = 1,
    .most_operands = 1,
    .options = (const OptionHelp[]){SCHEDULER_OPTIONS, {0}},
    .takes_keys = true,
    .run = run,
};
