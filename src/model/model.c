#include "model/model.h"

#include <glib.h>
#include <string.h>

#include "model/lal_approximant.h"
#include "model/lal_catalogue.h"
#include "model/lal_settings.h"
#include "model/phenomt/phenomt.h"
#include "model/phenomx/phenomx.h"
#include "model/seobnr/seobnr.h"
#include "model/simulation/simulation.h"
#include "model/simulation/waveform.h"

/* LAL's come last: they serve whatever ours leave. */
static const ModelKind *const KINDS[] = {
    &PHENOM_X_ALIGNED,    /* IMRPhenomXHM and XAS */
    &PHENOM_X_PRECESSING, /* IMRPhenomXPHMST, XPHM, XO4a and XP */
    &PHENOM_TPHM,         &PHENOM_THM,     &SEOBNR_V5_PHM, &SIMULATED, /* NR_hdf5 */
    &LAL_ALIGNED,         &LAL_PRECESSING, NULL,
};

static void refuse_name(const char *name, ChorusError *error) {
    Suggestion suggestion = {.typed = name};
    lal_offer_names(&suggestion);
    suggestion_offer(&suggestion, SIMULATION_MODEL_NAME);
    suggestion_offer(&suggestion, "SEOBNRv5PHM");
    bad_input(error, "unknown model of merging black holes, %s; the nearest known one is %s", name,
              suggestion.nearest);
}

Model *model_create_as(const ModelKind *kind, const ModelSettings *settings, ChorusError *error) {
    lal_quieten();
    Model *model = g_new(Model, 1);
    *model = (Model){.kind = kind, .settings = *settings};
#pragma omp critical(model_create)
    model->workspace = kind->create(&model->settings, error);
    if (!model->workspace) {
        g_clear_pointer(&model, g_free);
    }
    return model;
}

Model *model_create(const ModelSettings *settings, ChorusError *error) {
    lal_quieten();
    for (const ModelKind *const *kind = KINDS; *kind; kind++) {
        if ((*kind)->serves(settings)) {
            return model_create_as(*kind, settings, error);
        }
    }
    refuse_name(settings->name, error);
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

bool model_range(const ModelSettings *settings, ModelRange *allowed, ModelRange *trained) {
    LalEntry entry;
    if (!lal_find(settings->name, &entry)) {
        return false;
    }
    *allowed = entry.allowed;
    *trained = entry.trained;
    return allowed->spin > 0;
}

double model_argument(const ModelSettings *settings, const char *name, double otherwise) {
    for (int i = 0; i < settings->argument_count; i++) {
        if (strcmp(settings->arguments[i].name, name) == 0) {
            return settings->arguments[i].value;
        }
    }
    return otherwise;
}

bool model_takes_mode(const ModelSettings *settings, Mode mode) {
    for (int i = 0; i < settings->mode_count; i++) {
        if (settings->modes[i].l == mode.l && settings->modes[i].m == mode.m) {
            return true;
        }
    }
    return settings->mode_count == 0;
}

Frequencies model_begin_single_harmonic(const ModelSettings *settings, Frequencies frequencies,
                                        Harmonics *harmonics) {
    harmonics->count = 1;
    harmonics->order[0] = 0;
    harmonics_clear(harmonics, frequencies.count);
    return frequencies_within(frequencies, settings->start_frequency_hz * settings->duration_s,
                              settings->maximum_frequency_hz * settings->duration_s);
}
