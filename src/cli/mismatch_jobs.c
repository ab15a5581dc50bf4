/* Each piece keeps its finished rows in a journal. The last job runs the whole table on all the
 * journals, so it prints just what one machine would, and makes good any row that is missing. */
#include "cli/mismatch_jobs.h"

#include "base/names.h"
#include "cli/jobs.h"
#include "io/campaign/files.h"

enum { DEFAULT_JOBS = 20, MAX_JOBS = 10000 };

/* These options are not handed on to the jobs. */
static const char *const FOR_SUBMISSION[] = {"scheduler", "plan-only", "outdir",  "jobs",
                                             "resources", "resume",    "threads", NULL};

typedef struct {
    Submission *submission;
    Options options;
    const char *folder; /* of this submission */
    char *outdir;       /* absolute */
} Pieces;

/* Writes the points under that name, and returns the command for them. */
static char *mismatch_line(const Pieces *pieces, const Table *points, const char *name,
                           const char *journal, const char *threads, ChorusError *error) {
    g_autofree char *path = g_build_filename(pieces->folder, name, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "mismatch", path, "--resume", journal, "--threads", threads,
                            NULL);
    for (int i = 0; i < pieces->options.count; i++) {
        const Option option = pieces->options.items[i];
        if (same_name(option.name, "aligned")) {
            g_strv_builder_add(builder, "--aligned");
        } else if (!name_among(option.name, FOR_SUBMISSION)) {
            g_strv_builder_take(builder, g_strconcat("--", option.name, "=", option.value, NULL));
        }
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return folder_write_table(pieces->folder, name, points, error)
               ? program_line((const char *const *)words)
               : NULL;
}

static bool add_piece(const Pieces *pieces, const Table *points, int index, ChorusError *error) {
    g_autofree char *name = g_strdup_printf("points_%d.tsv", index);
    g_autofree char *journal = g_strdup_printf("%s/jobs/finished_%d.txt", pieces->outdir, index);
    g_autofree char *log = g_strdup_printf("%s/log_%d.txt", pieces->folder, index);
    g_autofree char *line =
        mismatch_line(pieces, points, name, journal, submission_threads(pieces->submission), error);
    g_autofree char *quiet = line ? g_strconcat(line, " >/dev/null", NULL) : NULL;
    return quiet && submission_add(pieces->submission, quiet, log, false, error);
}

static bool add_collection(const Pieces *pieces, const Table *points, const char *log,
                           ChorusError *error) {
    g_autofree char *journal = g_build_filename(pieces->folder, "finished.txt", NULL);
    g_autofree char *line = mismatch_line(pieces, points, "points.tsv", journal, "1", error);
    if (!line) {
        return false;
    }
    g_autofree char *outdir = g_shell_quote(pieces->outdir);
    g_autofree char *joined = g_shell_quote(journal);
    g_autofree char *command = g_strdup_printf(
        "awk 1 %s/jobs/finished_*.txt >%s; %s >%s/mismatch.tsv", outdir, joined, line, outdir);
    return submission_add(pieces->submission, command, log, true, error);
}

static Submission *submission_for(Options options, ChorusError *error) {
    const Option threads = {"threads", option_text(options, "threads", NULL)};
    Config *config = config_read(option_text(options, "resources", "/dev/null"),
                                 (Options){threads.value != NULL, &threads}, error);
    Submission *submission = NULL;
    if (config) {
        begin_submission(options, config, &submission, error);
    }
    config_free(config);
    return submission;
}

/* The table costs hours, so another is not written over it. */
static bool check_outdir(const char *outdir, ChorusError *error) {
    if (!outdir) {
        return bad_input(error, "name a folder for the jobs and their table with --outdir");
    }
    g_autofree char *path = g_build_filename(outdir, "mismatch.tsv", NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           bad_input(error, "%s exists; move it away, or name another --outdir", path);
}

bool submit_mismatches(const Table *points, Options options, ChorusError *error) {
    const char *typed_outdir = option_text(options, "outdir", NULL);
    int jobs = DEFAULT_JOBS;
    if (!check_outdir(typed_outdir, error) ||
        !option_whole(options, "jobs", 1, MAX_JOBS, &jobs, error)) {
        return false;
    }
    g_autofree char *outdir = g_canonicalize_filename(typed_outdir, NULL);
    g_autoptr(Submission) submission = submission_for(options, error);
    const char *folder = submission ? submission_open(submission, outdir, error) : NULL;
    const Pieces pieces = {submission, options, folder, outdir};
    const long rows = table_row_count(points);
    const int count = (int)MIN(jobs, rows);
    bool done = folder;
    for (int i = 0; done && i < count; i++) {
        const int first = (int)(i * rows / count);
        g_autoptr(Table) piece =
            table_of_rows(points, first, (int)((i + 1) * rows / count) - first);
        done = add_piece(&pieces, piece, i, error);
    }
    g_autofree char *log = g_build_filename(outdir, LOG_FILE, NULL);
    return done && add_collection(&pieces, points, log, error) &&
           submit(submission, options, log, error);
}
