/* What the commands of the form `COMMAND CONFIG POINTS` share. */
#pragma once

#include "cli/command.h"
#include "io/run/evaluator.h"

typedef struct {
    Job *job; /* with one model */
    Table *table;
    int count;
    Parameters *parameters;
    int threads;
    Evaluator *evaluator;
    Model *const *models; /* its workspace for each thread */
} Points;

/* Prints the configuration's notes. Clear the points even after a failure. */
bool points_load(const Arguments *arguments, LoadParts parts, Part last_needed, Points *points,
                 ChorusError *error);
void points_clear(Points *points);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Points, points_clear)

/* Tells the user if the model failed anywhere, and what those rows hold. */
void points_report_failures(const Points *points, int failures, const char *stand_in);
