/* The files through which the planning, the rows and the collection of a campaign meet. Each
 * appears whole or not at all, so any of those may be killed at any time. */
#pragma once

#include <jansson.h>

#include "io/table/table.h"
#include "io/text/text.h"

/* In the campaign's folder. */
#define PLAN_FILE "plan.json"
#define SETTINGS_FILE "plan.ini"

/* In a row's. */
#define CONFIG_FILE "config.ini"
#define INJECTION_FILE "injection.tsv"
#define UNSCALED_FILE "unscaled.tsv" /* the row as given, if its distance is to change */
#define TASK_FILE "task.json"
#define OUTCOME_FILE "outcome.json"
#define CONSISTENCY_FILE "imrct.tsv"
#define LOG_FILE "log.txt"

bool folder_write_json(const char *folder, const char *name, const json_t *json,
                       ChorusError *error);
bool folder_write_table(const char *folder, const char *name, const Table *table,
                        ChorusError *error);

/* A new reference to the object in that file, or NULL. */
json_t *folder_read_json(const char *folder, const char *name, ChorusError *error);

/* What became of a row's present task: a new reference, or NULL if it has not ended. Its "status"
 * is "converged", "unconverged" or "failed". */
json_t *row_outcome(const char *folder);

/* Whether that outcome, which may be NULL, comes with results. */
bool outcome_has_results(const json_t *outcome);

/* Records the outcome of the task, with the message of `cause` if that is not NULL. */
bool row_record(const char *folder, const json_t *task, json_t *outcome, const ChorusError *cause,
                ChorusError *error);

/* An object's text, or "" if it has none. */
const char *text_in(const json_t *object, const char *key);

/* An object's number, or NaN. */
double number_in(const json_t *object, const char *key);
