#include "cli/points.h"

#include "io/config/config.h"
#include "io/config/priors.h"

static bool read_points(const char *path, Part last_needed, Points *points, ChorusError *error) {
    points->table = table_read(path, error);
    if (!points->table) {
        return false;
    }
    points->count = table_row_count(points->table);
    Cosmology *cosmology = cosmology_named(config_text(points->job->config, "cosmology"), error);
    if (cosmology) {
        points->parameters = table_parameters_for(
            points->table, last_needed, &points->job->analysis.models[0], cosmology, error);
    }
    cosmology_free(cosmology);
    return points->parameters != NULL;
}

static bool create_models(Points *points, ChorusError *error) {
    const Analysis *analysis = &points->job->analysis;
    points->threads = CLAMP(points->count, 1, analysis->threads);
    points->models = g_new0(Model *, points->threads);
    ModelSettings settings = analysis->models[0];
    settings.at_own_phase = true;
    bool aligned = false;
    for (int i = 0; i < points->threads; i++) {
        points->models[i] = model_create(&settings, error);
        if (!points->models[i]) {
            return false;
        }
        aligned = points->models[i]->kind->aligned_spins_only;
    }
    for (int row = 0; aligned && row < points->count; row++) {
        if (!check_spins_aligned(&analysis->models[0], &points->parameters[row], error)) {
            return table_error_at(points->table, row, error);
        }
    }
    return true;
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
    return read_points(arguments->operands[1], last_needed, points, error) &&
           create_models(points, error);
}

void points_clear(Points *points) {
    for (int i = 0; i < points->threads; i++) {
        model_free(points->models[i]);
    }
    g_free((void *)points->models);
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
