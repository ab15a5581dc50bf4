/* Job arrays, and a job that depends on them. */
#include "base/names.h"
#include "io/scheduler/resources.h"
#include "io/scheduler/submission.h"
#include "io/text/text.h"

enum { LARGEST_ARRAY = 1000 }; /* within Slurm's default MaxArraySize */

static const char ARRAY_SCRIPT[] = "#!/bin/bash\n"
                                   "exec /bin/bash \"task_$(($1 + SLURM_ARRAY_TASK_ID)).sh\"\n";

static const char *mail_type(const char *notification) {
    static const char *const TYPES[][2] = {
        {"Always", "ALL"}, {"Complete", "END"}, {"Error", "FAIL"}};
    for (size_t i = 0; notification && i < G_N_ELEMENTS(TYPES); i++) {
        if (same_name(notification, TYPES[i][0])) {
            return TYPES[i][1];
        }
    }
    return NULL;
}

static void add_option(GStrvBuilder *words, const char *name, const char *value) {
    if (value) {
        g_strv_builder_take(words, g_strconcat("--", name, "=", value, NULL));
    }
}

/* The user's own arguments come last, so that they hold. */
static char *sbatch_line(const Resources *resources, int cpus) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--parsable", "--job-name=chorus", "--requeue",
                            "--open-mode=append", "--nodes=1", "--ntasks=1", NULL);
    g_strv_builder_take(builder, g_strdup_printf("--cpus-per-task=%d", cpus));
    g_strv_builder_take(builder, g_strdup_printf("--mem=%dM", resources->memory_mib));
    add_option(builder, "time", resources->time_limit);
    add_option(builder, "mail-user", resources->email);
    add_option(builder, "mail-type", mail_type(resources->notification));
    if (resources->slurm_arguments) {
        g_strv_builder_addv(builder, (const char **)resources->slurm_arguments);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return shell_line((const char *const *)words);
}

bool slurm_describe(const Resources *resources, int count, bool has_last, const char *folder,
                    GString *script, ChorusError *error) {
    g_autofree char *task = sbatch_line(resources, resources->cpus);
    g_autofree char *last = sbatch_line(resources, 1);
    g_string_append(script, "earlier=\n");
    for (int first = 0; first < count; first += LARGEST_ARRAY) {
        g_string_append_printf(script,
                               "job=$(%s --array=0-%d array.sh %d)\n"
                               "echo \"Submitted the job array $job.\"\n"
                               "earlier=$earlier:${job%%;*}\n",
                               task, MIN(count - first, LARGEST_ARRAY) - 1, first);
    }
    if (has_last) {
        g_string_append_printf(script,
                               "job=$(%s ${earlier:+--dependency=afterany$earlier} last.sh)\n"
                               "echo \"Submitted the last job, $job.\"\n",
                               last);
    }
    return folder_write_text(folder, "array.sh", ARRAY_SCRIPT, error);
}
