/* Handing commands to a cluster's scheduler. The jobs share this file system and working folder. */
#pragma once

#include "io/config/config.h"

typedef enum { LOCAL, SLURM, CONDOR } Scheduler;

/* Of `--scheduler`: LOCAL when it is absent. */
bool scheduler_chosen(Options options, Scheduler *scheduler, ChorusError *error);

typedef struct Submission Submission;

/* Reads and checks bilby_pipe's resource and accounting keys. It writes nothing yet. */
Submission *submission_create(Scheduler scheduler, const Config *config, ChorusError *error);
void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)

/* The threads that a job is given, as text. */
const char *submission_threads(const Submission *submission);

/* Makes a new folder under OUTDIR/jobs, so that no earlier submission's scripts change. */
const char *submission_open(Submission *submission, const char *outdir, ChorusError *error);

/* `command` is a line for the shell. It must carry on from where it was killed, if it is run again.
 * A last job, of which there may be one, starts when all others have ended in any way. */
bool submission_add(Submission *submission, const char *command, const char *log, bool is_last,
                    ChorusError *error);

/* Writes what the scheduler reads, and returns the path of a script that submits it. */
char *submission_close(Submission *submission, ChorusError *error);

/* Words that end with NULL, quoted for the shell. Free with g_free(). */
char *shell_line(const char *const *words);
