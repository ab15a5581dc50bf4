#include "cli/points.h"

#include "io/config/config.h"

static bool read_points(const char *path, Part last_needed, Points *points, ChorusError *error) {
    points->table = table_read(path, error);
    points->evaluator = points->table ? evaluator_create(points->job, error) : NULL;
    if (!points->evaluator) {
        return false;
    }
    points->count = table_row_count(points->table);
    points->threads = evaluator_threads(points->evaluator, points->count);
    points->models = evaluator_models(points->evaluator, 0);
    points->parameters = evaluator_read(points->evaluator, 0, points->table, last_needed, error);
    return points->parameters != NULL;
}

bool points_load(const Arguments *arguments, LoadParts parts, Part last_needed, Points *points,
                 ChorusError *error) {
    points->job = analysis_load(arguments->operands[0], arguments->keys, parts, error);
    if (!points->job) {
        return false;
    }
    fputs(points->job->notes->str, stderr);
    if (points->job->analysis.model_count > 1) {
        return config_refuse(
            points->job->config, "waveform-approximant", error,
            "this command takes one model: add --waveform-approximant %s or another",
            points->job->analysis.models[0].name);
    }
    return read_points(arguments->operands[1], last_needed, points, error);
}

void points_clear(Points *points) {
    evaluator_free(points->evaluator);
    g_free(points->parameters);
    table_free(points->table);
    job_free(points->job);
}

void points_report_failures(const Points *points, int failures, const char *stand_in) {
    if (failures > 0) {
        fprintf(stderr, "Note: %s failed at %d of %d points; their rows hold %s.\n",
                points->models[0]->settings.name, failures, points->count, stand_in);
    }
}
