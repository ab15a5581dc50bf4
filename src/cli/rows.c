#include "cli/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "io/campaign/files.h"

static void end_with_parent(void *unused G_GNUC_UNUSED) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool start_row(const char *folder, int threads, GPid *child, ChorusError *error) {
    g_autofree char *log_path = g_build_filename(folder, LOG_FILE, NULL);
    g_autofd int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) {
        return failure(error, "%s: %s", log_path, g_strerror(errno));
    }
    g_autofree char *count = g_strdup_printf("%d", threads);
    g_autofree char *path = g_canonicalize_filename(folder, NULL);
    const char *words[] = {"/proc/self/exe", "chorus", "row", path, "--threads", count, NULL};
    g_autoptr(GError) cause = NULL;
    return g_spawn_async_with_fds(NULL, (char **)words, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO,
                                  end_with_parent, NULL, child, -1, log, log, &cause) ||
           failure(error, "cannot start %s: %s", folder, cause->message);
}

/* For a process that ended without saying why. */
static bool record_crash(const char *folder, int wait_status, ChorusError *error) {
    json_auto_t *task = folder_read_json(folder, TASK_FILE, error);
    json_auto_t *outcome = json_object();
    ChorusError cause;
    if (WIFSIGNALED(wait_status)) {
        failure(&cause, "its process ended on a signal: %s", g_strsignal(WTERMSIG(wait_status)));
    } else {
        failure(&cause, "its process ended with status %d; see %s", WEXITSTATUS(wait_status),
                LOG_FILE);
    }
    return task && row_record(folder, task, outcome, &cause, error);
}

static bool finish_row(GHashTable *running, guint place, guint count, ChorusError *error) {
    int wait_status = 0;
    const pid_t child = wait(&wait_status);
    const char *folder = g_hash_table_lookup(running, GINT_TO_POINTER(child));
    if (!folder) {
        return failure(error, "a row's process is lost: %s", g_strerror(errno));
    }
    g_hash_table_remove(running, GINT_TO_POINTER(child));
    json_auto_t *outcome = row_outcome(folder);
    const char *message = text_in(outcome, "message");
    fprintf(stderr, "[%u/%u] %s: %s%s%s\n", place, count, folder,
            outcome ? text_in(outcome, "status") : "failed", *message ? ": " : "", message);
    return outcome || record_crash(folder, wait_status, error);
}

/* Rows side by side keep the cores busier than the threads of one row do. */
bool run_rows(const GPtrArray *folders, int threads, ChorusError *error) {
    const guint count = folders->len;
    const guint at_once = MIN((guint)threads, count);
    g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);
    guint started = 0;
    for (guint finished = 0; finished < count; finished++) {
        for (; started < count && started - finished < at_once; started++) {
            GPid child = 0;
            if (!start_row(folders->pdata[started], threads / (int)at_once, &child, error)) {
                return false;
            }
            g_hash_table_insert(running, GINT_TO_POINTER(child), folders->pdata[started]);
        }
        if (!finish_row(running, finished + 1, count, error)) {
            return false;
        }
    }
    return true;
}
