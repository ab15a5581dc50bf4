#include "io/scheduler/submission.h"

#include <errno.h>
#include <string.h>

#include "io/scheduler/resources.h"
#include "io/text/text.h"

struct Submission {
    Scheduler scheduler;
    Resources resources;
    char threads[16];
    char *folder;
    int count;
    bool has_last;
};

bool scheduler_chosen(Options options, Scheduler *scheduler, ChorusError *error) {
    static const char *const NAMES[] = {
        [LOCAL] = "local", [SLURM] = "slurm", [CONDOR] = "condor", NULL};
    int choice = LOCAL;
    const bool known = option_choice(options, "scheduler", NAMES, &choice, error);
    *scheduler = choice;
    return known;
}

char *shell_line(const char *const *words) {
    GString *line = g_string_new(NULL);
    for (const char *const *word = words; *word; word++) {
        const bool is_plain =
            g_regex_match_simple("^[[:alnum:]_./:=,+-]+\\z", *word, G_REGEX_RAW, 0);
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word == words ? "" : " ", quoted);
    }
    return g_string_free(line, FALSE);
}

Submission *submission_create(Scheduler scheduler, const Config *config, ChorusError *error) {
    g_autoptr(Submission) submission = g_new0(Submission, 1);
    submission->scheduler = scheduler;
    if (!resources_read(config, &submission->resources, error)) {
        return NULL;
    }
    g_snprintf(submission->threads, sizeof submission->threads, "%d", submission->resources.cpus);
    return g_steal_pointer(&submission);
}

void submission_free(Submission *submission) {
    resources_clear(&submission->resources);
    g_free(submission->folder);
    g_free(submission);
}

const char *submission_threads(const Submission *submission) {
    return submission->threads;
}

const char *submission_open(Submission *submission, const char *outdir, ChorusError *error) {
    g_autofree char *whole = g_canonicalize_filename(outdir, NULL);
    /* DAGMan pastes the path of its own folder into submit descriptions. */
    if (submission->scheduler == CONDOR &&
        g_regex_match_simple("\\$\\w*\\(|\\n", whole, G_REGEX_RAW, 0)) {
        bad_input(error, "outdir: HTCondor would take part of %s for a macro; name another", whole);
        return NULL;
    }
    g_autofree char *jobs = g_build_filename(whole, "jobs", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, "%Y%m%d-%H%M%S-XXXXXX");
    submission->folder = g_build_filename(jobs, name, NULL);
    if (g_mkdir_with_parents(jobs, 0777) != 0 || !g_mkdtemp_full(submission->folder, 0777)) {
        bad_input(error, "cannot write in %s: %s", jobs, g_strerror(errno));
        return NULL;
    }
    return submission->folder;
}

bool submission_add(Submission *submission, const char *command, const char *log, bool is_last,
                    ChorusError *error) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *quoted_here = g_shell_quote(here);
    g_autofree char *quoted_log = g_shell_quote(log);
    const char *setup = submission->resources.setup->str;
    g_autofree char *script = g_strdup_printf(
        "#!/bin/bash\n"
        "%s"
        "cd %s || exit 1\n"
        "exec >>%s 2>&1\n"
        "%s"
        "# The scheduler restarts a job that it evicts. This restarts a process that is killed.\n"
        "for _ in 1 2 3; do\n"
        "    %s\n"
        "    status=$?\n"
        "    [ \"$status\" -le 128 ] && break\n"
        "done\n"
        "exit \"$status\"\n",
        strstr(setup, "module load") ? "source /etc/profile\n" : "", quoted_here, quoted_log, setup,
        command);
    g_autofree char *name =
        is_last ? g_strdup("last.sh") : g_strdup_printf("task_%d.sh", submission->count++);
    submission->has_last |= is_last;
    return folder_write_text(submission->folder, name, script, error);
}

char *submission_close(Submission *submission, ChorusError *error) {
    g_autoptr(GString) script = g_string_new("#!/bin/bash\nset -e\ncd \"$(dirname \"$0\")\"\n");
    const bool written = (submission->scheduler == SLURM ? slurm_describe : condor_describe)(
                             &submission->resources, submission->count, submission->has_last,
                             submission->folder, script, error) &&
                         folder_write_text(submission->folder, "submit.sh", script->str, error);
    return written ? g_build_filename(submission->folder, "submit.sh", NULL) : NULL;
}
