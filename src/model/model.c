#include "model/model.h"

#include <glib.h>
#include <string.h>

static const ModelKind *const KINDS[] = {
    NULL,
};

Model *model_create(const ModelSettings *settings, ChorusError *error) {
    for (const ModelKind *const *kind = KINDS; *kind; kind++) {
        if ((*kind)->serves(settings)) {
            Model *model = g_new(Model, 1);
            *model = (Model){.kind = *kind, .settings = *settings};
            model->workspace = (*kind)->create(&model->settings, error);
            if (!model->workspace) {
                g_clear_pointer(&model, g_free);
            }
            return model;
        }
    }
    bad_input(error, "unknown waveform model %s", settings->name);
    return NULL;
}

void model_free(Model *model) {
    if (model) {
        model->kind->free(model->workspace);
        g_free(model);
    }
}

bool model_harmonics(Model *model, const Parameters *parameters, Frequencies frequencies,
                     Harmonics *harmonics) {
    Binary binary;
    View view;
    binary_from_parameters(parameters, model->settings.reference_frequency_hz, &binary, &view);
    return model->kind->solve(model->workspace, &binary) &&
           model->kind->observe(model->workspace, view, frequencies, harmonics);
}

double model_argument(const ModelSettings *settings, const char *name, double otherwise) {
    for (int i = 0; i < settings->argument_count; i++) {
        if (strcmp(settings->arguments[i].name, name) == 0) {
            return settings->arguments[i].value;
        }
    }
    return otherwise;
}
