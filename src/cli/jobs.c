#include "cli/jobs.h"

#include <stdio.h>

char *program_path(void) {
    char *path = g_file_read_link("/proc/self/exe", NULL);
    return path ? path : g_strdup("chorus");
}

char *program_line(const char *const *words) {
    g_autofree char *program = program_path();
    g_autofree char *quoted = g_shell_quote(program);
    g_autofree char *rest = shell_line(words);
    return g_strjoin(" ", quoted, rest, NULL);
}

bool runs_locally(Options options, bool *is_local, ChorusError *error) {
    Scheduler scheduler = LOCAL;
    if (!scheduler_chosen(options, &scheduler, error)) {
        return false;
    }
    *is_local = scheduler == LOCAL;
    return !*is_local || !option_text(options, "plan-only", NULL) ||
           bad_input(error, "--plan-only needs --scheduler slurm or condor");
}

bool begin_submission(Options options, const Config *config, Submission **submission,
                      ChorusError *error) {
    Scheduler scheduler = LOCAL;
    if (!scheduler_chosen(options, &scheduler, error)) {
        return false;
    }
    *submission = scheduler == LOCAL ? NULL : submission_create(scheduler, config, error);
    return scheduler == LOCAL || *submission;
}

bool submit(Submission *submission, Options options, const char *log, ChorusError *error) {
    g_autofree char *script = submission_close(submission, error);
    if (!script) {
        return false;
    }
    const char *words[] = {"bash", script, NULL};
    g_autofree char *line = shell_line(words);
    if (option_text(options, "plan-only", NULL)) {
        fprintf(stderr, "To submit the jobs: %s\n", line);
        return true;
    }
    g_autofree char *said = NULL;
    int status = 0;
    const bool submitted = g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                                        &said, NULL, &status, NULL) &&
                           status == 0;
    fputs(said ? said : "", stderr);
    if (submitted) {
        fprintf(stderr, "When the jobs end, %s says how it went.\n", log);
    }
    return submitted || failure(error, "the jobs could not be submitted by %s", line);
}

void print_report_hint(const char *outdir) {
    g_autofree char *line = shell_line((const char *[]){"chorus", "report", outdir, NULL});
    fflush(stdout);
    fprintf(stderr, "For the figures: %s\n", line);
}
