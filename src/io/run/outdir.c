#include "io/run/outdir.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "io/result/result.h"
#include "judging/summary.h"

/* Another processor may differ in the last digits. */
static const double ROUNDING = 1e-6;

char *run_result_label(const Job *job, Weighting weighting, int model) {
    if (weighting == CHOSEN_PRIOR || job->analysis.model_count == 1) {
        return g_strdup(job->label);
    }
    return g_strconcat(job->label, "_",
                       weighting == SINGLE_MODEL ? job->analysis.models[model].name
                                                 : weighting_name(weighting),
                       NULL);
}

char *run_result_path(const Job *job, Weighting weighting, int model) {
    g_autofree char *label = run_result_label(job, weighting, model);
    g_autofree char *name = g_strconcat(label, "_result.", job->result_format, NULL);
    return g_build_filename(job->outdir, name, NULL);
}

GStrv run_result_paths(const Job *job) {
    const int models = job->analysis.model_count;
    const int count = models == 1 ? 1 : SINGLE_MODEL + models;
    GStrv paths = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        paths[i] = run_result_path(job, MIN(i, SINGLE_MODEL), MAX(0, i - SINGLE_MODEL));
    }
    return paths;
}

static bool has_injection_of(const Result *result, const Analysis *analysis) {
    bool same = true;
    for (Quantity i = 0; analysis->has_injection && (int)i < PARAMETER_COUNT; i++) {
        g_autofree char *path = g_strconcat("injection_parameters/", quantity_name(i), NULL);
        same &=
            fabs(result_number(result, path) - quantity_value(i, &analysis->injection)) <= ROUNDING;
    }
    return same;
}

/* A result may lack `input_checksum`. The evidence of noise then still tells most data apart. */
static bool is_result_of(const Result *result, const Job *job) {
    const char *settings =
        json_string_value(json_at(result->fields, "meta_data/chorus/analysis_checksum"));
    const char *inputs =
        json_string_value(json_at(result->fields, "meta_data/chorus/input_checksum"));
    g_autofree char *own_settings = run_analysis_checksum(job);
    const double noise = noise_log_likelihood(&job->analysis.network);
    return g_strcmp0(settings, own_settings) == 0 &&
           (!inputs || strcmp(inputs, job->input_checksum) == 0) &&
           has_injection_of(result, &job->analysis) &&
           fabs(result_number(result, "log_noise_evidence") - noise) <= ROUNDING * fabs(noise);
}

static bool may_write(const Job *job, const char *path, ChorusError *error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return bad_input(error, "%s is a folder, so the result cannot be written", path);
    }
    g_autofree char *name = g_path_get_basename(path);
    if (strlen(name) + strlen(".XXXXXX") > NAME_MAX) {
        return bad_input(error, "label: too long for the name of a file");
    }
    g_auto(Result) old = {0};
    return job->overwrite_outdir || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (result_read(path, &old, error) && is_result_of(&old, job)) ||
           bad_input(error,
                     "%s holds the result of a different analysis; choose another label or "
                     "outdir, or replace it with --overwrite-outdir True",
                     path);
}

bool run_prepare_outdir(const Job *job, ChorusError *error) {
    g_autofree char *probe = g_build_filename(job->outdir, ".chorus-XXXXXX", NULL);
    const int descriptor = g_mkdir_with_parents(job->outdir, 0777) == 0 ? g_mkstemp(probe) : -1;
    if (descriptor < 0) {
        return bad_input(error, "outdir: cannot write in %s: %s", job->outdir, g_strerror(errno));
    }
    close(descriptor);
    g_unlink(probe);
    g_auto(GStrv) paths = run_result_paths(job);
    for (char **path = paths; *path; path++) {
        if (!may_write(job, *path, error)) {
            return false;
        }
    }
    return true;
}
