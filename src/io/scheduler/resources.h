/* What a configuration asks of a scheduler, under bilby_pipe's keys. */
#pragma once

#include "io/config/config.h"

/* Each text is NULL when unset, and otherwise one line. */
typedef struct {
    int cpus, priority;
    int memory_mib, disk_mib;
    char *accounting, *accounting_user, *queue, *email, *notification, *time_limit;
    GStrv slurm_arguments; /* each with its dashes */
    GString *setup;        /* shell lines for the job's variables and modules */
} Resources;

bool resources_read(const Config *config, Resources *resources, ChorusError *error);
void resources_clear(Resources *resources);

/* Each writes its scheduler's files for task_0.sh onwards and, with `has_last`, for last.sh. It
 * appends the lines that submit them from that folder to `script`. */
bool slurm_describe(const Resources *resources, int count, bool has_last, const char *folder,
                    GString *script, ChorusError *error);
bool condor_describe(const Resources *resources, int count, bool has_last, const char *folder,
                     GString *script, ChorusError *error);
