#include "cli/run.h"

#include <stdio.h>

#include "analysis/run.h"
#include "cli/command.h"
#include "io/run_result.h"
#include "io/run_summary.h"

bool run_job(const Job *job, FILE *stream, Outcome *outcome, ChorusError *error) {
    if (!run_to_files(job, PROGRESS_ON_STDERR, outcome, error)) {
        return false;
    }
    g_autofree char *summary = run_summary(job, outcome);
    fputs(summary, stream);
    return true;
}

static bool run(const Arguments *arguments, ChorusError *error) {
    g_autoptr(Job) job =
        analysis_load(arguments->operands[0], arguments->keys, LOAD_EVERYTHING, error);
    if (!job || !run_prepare_outdir(job, error)) {
        return false;
    }
    fputs(job->notes->str, stderr);
    Outcome outcome = {0};
    const bool done =
        run_job(job, stdout, &outcome, error) && check_converged(job, &outcome, error);
    outcome_free(&outcome);
    return done;
}

const Command RUN_COMMAND = {
    .name = "run",
    .operands = "CONFIG",
    .summary = "Sample the posterior, and write it as bilby results",
    .least_operands = 1,
    .most_operands = 1,
    .takes_keys = true,
    .run = run,
};
