/* What the commands that start other processes, here or on a cluster, share. */
#pragma once

#include "cli/command.h"
#include "io/scheduler/submission.h"

#define SCHEDULER_OPTIONS                                                                          \
    {"scheduler", "local|slurm|condor",                                                            \
     "Where to run; a configuration's key of this name is not read"},                              \
        {"plan-only", NULL, "Write the folders and the job scripts, but start nothing"}

/* This program's absolute path. Free it with g_free(). */
char *program_path(void);

/* This program and these words, which end with NULL, as a line for the shell. */
char *program_line(const char *const *words);

/* For a command that has nothing to plan on the local machine, and so refuses `--plan-only`. */
bool runs_locally(Options options, bool *is_local, ChorusError *error);

/* Leaves `submission` NULL for the local machine. */
bool begin_submission(Options options, const Config *config, Submission **submission,
                      ChorusError *error);

/* Submits the jobs or, with `--plan-only`, says how to. Their outcome will be in `log`. */
bool submit(Submission *submission, Options options, const char *log, ChorusError *error);

void print_report_hint(const char *outdir);
