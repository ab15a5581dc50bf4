/* The commands `campaign`, `pp` and `collect`. */
#include "cli/jobs.h"
#include "cli/rows.h"
#include "io/campaign/collection.h"
#include "io/campaign/files.h"
#include "io/campaign/names.h"
#include "io/campaign/plan.h"
#include "io/campaign/settings.h"
#include "io/consistency/cutoffs.h"

static bool collect_folder(const char *outdir, ChorusError *error) {
    g_auto(Collection) collection = {0};
    if (!campaign_collect(outdir, &collection, error) ||
        (collection.answer && !table_write(collection.answer, stdout, error))) {
        return false;
    }
    fflush(stdout);
    fputs(collection.notes->str, stderr);
    print_report_hint(outdir);
    if (collection.missing > 0) {
        return failure(
            error,
            "%d of %d rows have no results, and are left out of the averages and "
            "p-values; %s/runs.tsv lists them, and the campaign's command tries them again",
            collection.missing, collection.rows, outdir);
    }
    return collection.unconverged == 0 ||
           not_converged(error, "%d of %d rows are not converged; %s/runs.tsv lists them",
                         collection.unconverged, collection.rows, outdir);
}

static bool submit_rows(Submission *submission, Options options, const char *outdir,
                        const GPtrArray *folders, ChorusError *error) {
    bool done = submission_open(submission, outdir, error);
    for (guint i = 0; done && i < folders->len; i++) {
        g_autofree char *folder = g_canonicalize_filename(folders->pdata[i], NULL);
        g_autofree char *log = g_build_filename(folder, LOG_FILE, NULL);
        g_autofree char *line = program_line(
            (const char *[]){"row", folder, "--threads", submission_threads(submission), NULL});
        done = submission_add(submission, line, log, false, error);
    }
    g_autofree char *folder = g_canonicalize_filename(outdir, NULL);
    g_autofree char *log = g_build_filename(folder, LOG_FILE, NULL);
    g_autofree char *line = program_line((const char *[]){"collect", folder, NULL});
    return done && submission_add(submission, line, log, true, error) &&
           submit(submission, options, log, error);
}

static bool carry_out(const Arguments *arguments, const Job *job, const Table *points,
                      Purpose purpose, ChorusError *error) {
    fputs(job->notes->str, stderr);
    g_autoptr(Submission) submission = NULL;
    if (!begin_submission(arguments->options, job->config, &submission, error)) {
        return false;
    }
    g_autoptr(GPtrArray) waiting = campaign_plan(job, points, purpose, error);
    if (!waiting) {
        return false;
    }
    fprintf(stderr, "%u of %d rows are still to run.\n", waiting->len, table_row_count(points));
    if (submission && waiting->len > 0) {
        return submit_rows(submission, arguments->options, job->outdir, waiting, error);
    }
    if (option_text(arguments->options, "plan-only", NULL)) {
        return true;
    }
    return run_rows(waiting, job->analysis.threads, error) && collect_folder(job->outdir, error);
}

static bool campaign(const Arguments *arguments, ChorusError *error) {
    g_autoptr(Table) points = table_read(arguments->operands[1], error);
    g_autoptr(Job) job =
        points ? campaign_load(arguments->operands[0], arguments->keys, points, error) : NULL;
    Purpose purpose = {.cutoffs = option_text(arguments->options, "cutoff", NULL),
                       .likelihood_scale = 1};
    Cutoffs cutoffs;
    return job && (!purpose.cutoffs || cutoffs_read(purpose.cutoffs, &cutoffs, error)) &&
           (!option_text(arguments->options, "snr", NULL) ||
            option_within(arguments->options, "snr", 1, 1000, &purpose.snr, error)) &&
           carry_out(arguments, job, points, purpose, error);
}

static bool pp(const Arguments *arguments, ChorusError *error) {
    int count = 100;
    Purpose purpose = {.is_pp_test = true, .likelihood_scale = 1};
    if (!option_whole(arguments->options, "count", 1, MAX_CAMPAIGN_ROWS, &count, error) ||
        !option_within(arguments->options, "scale-likelihood", 0.1, 10, &purpose.likelihood_scale,
                       error)) {
        return false;
    }
    g_autoptr(Job) job = pp_load(arguments->operands[0], arguments->keys, error);
    if (!job) {
        return false;
    }
    g_autoptr(Table) points = pp_draw(job, count);
    return carry_out(arguments, job, points, purpose, error);
}

static bool collect(const Arguments *arguments, ChorusError *error) {
    return collect_folder(arguments->operands[0], error);
}

const Command CAMPAIGN_COMMAND = {
    .name = "campaign",
    .operands = "CONFIG POINTS",
    .summary = "Inject and analyse each row of a table, and score the recoveries",
    .least_operands = 2,
    .most_operands = 2,
    .options =
        (const OptionHelp[]){
            {"snr", "SNR", "Move each binary to the distance that gives this network SNR"},
            {"cutoff", "LIST", "Add the consistency test at these cutoffs, as in `imrct`"},
            SCHEDULER_OPTIONS,
            {0}},
    .takes_keys = true,
    .run = campaign,
};

const Command PP_COMMAND = {
    .name = "pp",
    .operands = "CONFIG",
    .summary = "Test on signals from the prior, in Gaussian noise, that posteriors are calibrated",
    .least_operands = 1,
    .most_operands = 1,
    .options = (const OptionHelp[]){{"count", "N", "The number of signals; 100 by default"},
                                    {"scale-likelihood", "FACTOR",
                                     "Multiply ln L by this, to see the test fail"},
                                    SCHEDULER_OPTIONS,
                                    {0}},
    .takes_keys = true,
    .run = pp,
};

const Command COLLECT_COMMAND = {
    .name = "collect",
    .operands = "OUTDIR",
    .summary = "Write the tables of a campaign or a P-P test from the rows that have ended",
    .least_operands = 1,
    .most_operands = 1,
    .run = collect,
};
