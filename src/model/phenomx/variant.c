#include "model/phenomx/variant.h"

#include <glib.h>
#include <lal/LALSimInspiralWaveformParams.h>
#include <string.h>

#include "model/lal_catalogue.h"
#include "model/lal_settings.h"
#include "model/phenomx/spin_taylor_angles.h"

/* LAL's values of PhenomXPFinalSpinMod. With 1, the remnant would depend on `phase`. */
enum { REMNANT_CHI_P = 0, REMNANT_TOTAL_SPIN = 2, REMNANT_AVERAGED = 3, REMNANT_EVOLVED = 4 };

/* Under this, LAL's margin below the start would reach zero frequency. */
static const double LEAST_SPIN_TAYLOR_START_HZ = 1;

static const ModelArgument REPRODUCED[] = {
    {"PhenomXPrecVersion", VERSION_NNLO},
    {"PhenomXPrecVersion", VERSION_MSA},
    {"PhenomXPrecVersion", VERSION_DEFAULT},
    {"PhenomXPrecVersion", VERSION_SPIN_TAYLOR},
    {"PhenomXPFinalSpinMod", REMNANT_CHI_P},
    {"PhenomXPFinalSpinMod", REMNANT_TOTAL_SPIN},
    {"PhenomXPFinalSpinMod", REMNANT_AVERAGED},
    {"PhenomXPFinalSpinMod", REMNANT_EVOLVED},
    {"PhenomXHMReleaseVersion", 122019},
    {"PhenomXHMReleaseVersion", 122022},
    {"PhenomXPConvention", 1},
    /* The error that LAL may make by interpolation: its default, and none. */
    {"PhenomXHMThresholdMband", 1e-3},
    {"PhenomXHMThresholdMband", 0},
    {"PhenomXPHMThresholdMband", 1e-3},
    {"PhenomXPHMThresholdMband", 0},
    {"PNAmplitudeOrder", 0},
    {"PNPhaseOrder", -1},
    {"PNSpinOrder", -1},
    {"PNTidalOrder", -1},
};

static bool is_reproduced(const ModelArgument *argument) {
    for (size_t i = 0; i < G_N_ELEMENTS(REPRODUCED); i++) {
        if (strcmp(REPRODUCED[i].name, argument->name) == 0 &&
            REPRODUCED[i].value == argument->value) {
            return true;
        }
    }
    return false;
}

static bool has_mode(Mode mode) {
    for (int i = 0; i < PHENOM_MODE_COUNT; i++) {
        if (PHENOM_MODES[i].l == mode.l &&
            (PHENOM_MODES[i].m == mode.m || PHENOM_MODES[i].m == -mode.m)) {
            return true;
        }
    }
    return false;
}

/* The precessing models take (l, m) to mean both signs of m, and ignore (l, -m). The aligned ones
 * take each sign apart, which we leave to LAL. */
static bool choose_modes(const ModelSettings *settings, bool higher_modes, Variant *variant) {
    for (int i = 0; i < settings->mode_count; i++) {
        const Mode mode = settings->modes[i];
        const bool needs_mirror = variant->precession == NO_PRECESSION || mode.m < 0;
        if (!higher_modes || !has_mode(mode) ||
            (needs_mirror && !model_takes_mode(settings, (Mode){mode.l, -mode.m}))) {
            return false;
        }
    }
    for (PhenomMode which = 0; which < PHENOM_MODE_COUNT; which++) {
        const Mode mode = PHENOM_MODES[which];
        variant->wanted[which] =
            model_takes_mode(settings, mode) && (higher_modes || which == MODE_22);
        if (variant->wanted[which]) {
            variant->lowest_order = variant->lowest_order ? variant->lowest_order : mode.m;
            variant->highest_order = mode.m;
        }
    }
    return true;
}

static bool spin_taylor_is_reproduced(const ModelSettings *settings, const Variant *variant,
                                      int remnant) {
    const double start_hz = spin_taylor_start_hz(settings, variant->highest_order);
    return (remnant == REMNANT_TOTAL_SPIN || remnant == REMNANT_EVOLVED) &&
           start_hz >= LEAST_SPIN_TAYLOR_START_HZ && start_hz < settings->reference_frequency_hz;
}

static bool tuning_is_reproduced(const ModelSettings *settings) {
    return model_argument(settings, "PhenomXPrecVersion", VERSION_DEFAULT) == VERSION_DEFAULT &&
           settings->reference_frequency_hz >= settings->start_frequency_hz;
}

bool variant_of(const ModelSettings *settings, Variant *variant) {
    LalEntry entry;
    if (!lal_is_known_release() || !lal_find(settings->name, &entry) ||
        (settings->is_injected && !entry.unsound) || !(settings->reference_frequency_hz > 0)) {
        return false;
    }
    for (int i = 0; i < settings->argument_count; i++) {
        if (!is_reproduced(&settings->arguments[i])) {
            return false;
        }
    }
    const Approximant name = entry.approximant;
    if (name == IMRPhenomXAS || name == IMRPhenomXHM) {
        *variant = (Variant){.precession = NO_PRECESSION};
        return choose_modes(settings, name == IMRPhenomXHM, variant);
    }
    if (name == IMRPhenomXO4a) {
        *variant = (Variant){.precession = TUNED_ANGLES};
        return tuning_is_reproduced(settings) && choose_modes(settings, true, variant);
    }
    ChorusError ignored;
    LALDict *dictionary =
        name == IMRPhenomXP || name == IMRPhenomXPHM ? lal_dictionary(settings, &ignored) : NULL;
    if (!dictionary) {
        return false;
    }
    const bool spin_taylor =
        XLALSimInspiralWaveformParamsLookupPhenomXPrecVersion(dictionary) == VERSION_SPIN_TAYLOR;
    const int remnant = XLALSimInspiralWaveformParamsLookupPhenomXPFinalSpinMod(dictionary);
    XLALDestroyDict(dictionary);
    *variant = (Variant){.precession = spin_taylor ? SPIN_TAYLOR_ANGLES : CLOSED_FORM_ANGLES,
                         .evolved_remnant = remnant == REMNANT_EVOLVED};
    return choose_modes(settings, name == IMRPhenomXPHM, variant) &&
           (!spin_taylor ||
            (name == IMRPhenomXPHM && spin_taylor_is_reproduced(settings, variant, remnant)));
}
