#include "accuracy/early_start.h"

#include <math.h>

#include "model/lal_catalogue.h"

/* A lighter binary needs a longer waveform. The margin leaves room to turn the spins. */
static const double TRIAL_MASS_SHARE = 0.99;

static bool tapers_in_band(const ModelSettings *settings) {
    LalEntry entry;
    return settings->simulation || (lal_find(settings->name, &entry) &&
                                    XLALSimInspiralGetAllowZeroMinFreqFromApproximant(
                                        entry.approximant) == LAL_SIM_INSPIRAL_ALLOW_ZERO_FMIN);
}

bool starts_init(Starts *starts, const ModelSettings *settings, ChorusError *error) {
    *starts = (Starts){.models = {model_create(settings, error)}};
    if (!starts->models[0]) {
        return false;
    }
    for (starts->count = 1; starts->count < MAX_STARTS && tapers_in_band(settings);
         starts->count++) {
        ModelSettings earlier = *settings;
        earlier.start_frequency_hz *= exp2(-starts->count / (MAX_STARTS - 1.0));
        ChorusError ignored;
        starts->models[starts->count] = model_create(&earlier, &ignored);
        if (!starts->models[starts->count]) {
            break;
        }
    }
    return true;
}

void starts_clear(Starts *starts) {
    for (int i = 0; i < starts->count; i++) {
        model_free(starts->models[i]);
    }
}

Model *starts_earliest(const Starts *starts, SparseBand *band, const Binary *binary) {
    Binary trial = *binary;
    trial.mass_1_msun *= TRIAL_MASS_SHARE;
    trial.mass_2_msun *= TRIAL_MASS_SHARE;
    for (int i = starts->count - 1; i > 0; i--) {
        Model *model = starts->models[i];
        if (model->kind->solve(model->workspace, &trial) && band_observe(band, model, (View){0})) {
            return model;
        }
    }
    return starts->models[0];
}
