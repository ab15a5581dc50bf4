/* A DAG, whose FINAL node runs however the others end. We put no path in HTCondor's files. */
#include "io/scheduler/resources.h"
#include "io/text/text.h"

/* Otherwise DAGMan gives up, unseen, on a mere warning: that the folder is under /tmp, say. */
static const char MANAGER_CONFIG[] = "DAGMAN_USE_STRICT = 0\n";

static void add_command(GString *text, const char *name, const char *value) {
    if (value) {
        g_string_append_printf(text, "%s = %s\n", name, value);
    }
}

static char *submit_description(const Resources *resources) {
    GString *text = g_string_new("universe = vanilla\n"
                                 "executable = /bin/bash\n"
                                 "transfer_executable = False\n"
                                 "should_transfer_files = NO\n"
                                 "arguments = $(script).sh\n"
                                 "error = $(script).err\n"
                                 "request_cpus = $(cpus)\n");
    g_string_append_printf(text, "request_memory = %dM\nrequest_disk = %dM\npriority = %d\n",
                           resources->memory_mib, resources->disk_mib, resources->priority);
    add_command(text, "accounting_group", resources->accounting);
    add_command(text, "accounting_group_user", resources->accounting_user);
    add_command(text, "notify_user", resources->email);
    add_command(text, "notification", resources->notification);
    if (resources->queue) {
        g_string_append_printf(text, "MY.%s = True\nrequirements = TARGET.%s =?= True\n",
                               resources->queue, resources->queue);
    }
    g_string_append(text, "queue\n");
    return g_string_free(text, FALSE);
}

bool condor_describe(const Resources *resources, int count, bool has_last, const char *folder,
                     GString *script, ChorusError *error) {
    g_autoptr(GString) dag = g_string_new("CONFIG manager.config\n");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(dag,
                               "JOB task_%d job.sub\nVARS task_%d script=\"task_%d\" cpus=\"%d\"\n",
                               i, i, i, resources->cpus);
    }
    if (has_last) {
        g_string_append(dag, "FINAL last job.sub\nVARS last script=\"last\" cpus=\"1\"\n");
    }
    g_autofree char *description = submit_description(resources);
    g_autoptr(GString) manager = g_string_new(NULL);
    add_command(manager, "accounting_group", resources->accounting);
    add_command(manager, "accounting_group_user", resources->accounting_user);
    g_string_append(
        script, "condor_submit_dag -batch-name chorus -insert_sub_file manager.sub chorus.dag\n");
    return folder_write_text(folder, "job.sub", description, error) &&
           folder_write_text(folder, "manager.sub", manager->str, error) &&
           folder_write_text(folder, "manager.config", MANAGER_CONFIG, error) &&
           folder_write_text(folder, "chorus.dag", dag->str, error);
}
