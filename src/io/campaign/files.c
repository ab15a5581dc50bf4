#include "io/campaign/files.h"

#include <math.h>
#include <string.h>

#include "io/result/result.h"

bool folder_write_json(const char *folder, const char *name, const json_t *json,
                       ChorusError *error) {
    g_autofree char *text = json_dumps(json, JSON_INDENT(1));
    return folder_write_text(folder, name, text, error);
}

bool folder_write_table(const char *folder, const char *name, const Table *table,
                        ChorusError *error) {
    g_autofree char *text = table_as_text(table);
    return folder_write_text(folder, name, text, error);
}

json_t *folder_read_json(const char *folder, const char *name, ChorusError *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    json_error_t cause;
    json_t *json = json_load_file(path, 0, &cause);
    if (!json) {
        bad_input(error, "%s: %s", path, cause.text);
    }
    return json;
}

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_in(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

json_t *row_outcome(const char *folder) {
    ChorusError absent;
    json_auto_t *task = folder_read_json(folder, TASK_FILE, &absent);
    json_auto_t *outcome = folder_read_json(folder, OUTCOME_FILE, &absent);
    return json_equal(task, json_object_get(outcome, "task")) ? json_incref(outcome) : NULL;
}

bool outcome_has_results(const json_t *outcome) {
    return outcome && strcmp(text_in(outcome, "status"), "failed") != 0;
}

bool row_record(const char *folder, const json_t *task, json_t *outcome, const ChorusError *cause,
                ChorusError *error) {
    const char *status = "converged";
    if (cause) {
        status = cause->status == CHORUS_NOT_CONVERGED ? "unconverged" : "failed";
        json_object_set_new(outcome, "message", json_text(cause->message));
    }
    json_object_set_new(outcome, "status", json_string(status));
    json_object_set_new(outcome, "task", json_deep_copy(task));
    return folder_write_json(folder, OUTCOME_FILE, outcome, error);
}
