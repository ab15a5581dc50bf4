#include "model/lal_settings.h"

#include <glib.h>
#include <gsl/gsl_errno.h>
#include <lal/LALSimInspiral.h>
#include <lal/LALSimInspiralWaveformParams.h>
#include <lal/LALSimulationVCSInfo.h>
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "model/lal_catalogue.h"

typedef struct {
    const char *name;
    int (*insert_integer)(LALDict *, INT4);
    int (*insert_real)(LALDict *, REAL8);
} Argument;

#define INTEGER(name) {#name, XLALSimInspiralWaveformParamsInsert##name, NULL}
#define REAL(name) {#name, NULL, XLALSimInspiralWaveformParamsInsert##name}

/* Those of LAL's that choose among models of black holes in general relativity. */
static const Argument ARGUMENTS[] = {
    INTEGER(Lmax),
    INTEGER(ModesChoice),
    INTEGER(FrameAxis),
    INTEGER(Sideband),
    INTEGER(PNPhaseOrder),
    INTEGER(PNAmplitudeOrder),
    INTEGER(PNEccentricityOrder),
    INTEGER(PNSpinOrder),
    INTEGER(PNTidalOrder),
    INTEGER(Lscorr),
    INTEGER(PhenomXInspiralPhaseVersion),
    INTEGER(PhenomXInspiralAmpVersion),
    INTEGER(PhenomXIntermediatePhaseVersion),
    INTEGER(PhenomXIntermediateAmpVersion),
    INTEGER(PhenomXRingdownPhaseVersion),
    INTEGER(PhenomXRingdownAmpVersion),
    INTEGER(PhenomXPrecVersion),
    INTEGER(PhenomXPExpansionOrder),
    INTEGER(PhenomXPConvention),
    INTEGER(PhenomXPFinalSpinMod),
    INTEGER(PhenomXPTransPrecessionMethod),
    INTEGER(PhenomXPSpinTaylorCoarseFactor),
    INTEGER(PhenomXHMReleaseVersion),
    INTEGER(PhenomXHMInspiralPhaseVersion),
    INTEGER(PhenomXHMIntermediatePhaseVersion),
    INTEGER(PhenomXHMRingdownPhaseVersion),
    INTEGER(PhenomXHMInspiralAmpVersion),
    INTEGER(PhenomXHMIntermediateAmpVersion),
    INTEGER(PhenomXHMRingdownAmpVersion),
    INTEGER(PhenomXHMInspiralAmpFitsVersion),
    INTEGER(PhenomXHMIntermediateAmpFitsVersion),
    INTEGER(PhenomXHMRingdownAmpFitsVersion),
    INTEGER(PhenomXHMInspiralAmpFreqsVersion),
    INTEGER(PhenomXHMIntermediateAmpFreqsVersion),
    INTEGER(PhenomXHMRingdownAmpFreqsVersion),
    REAL(PhenomXHMPhaseRef21),
    REAL(PhenomXHMThresholdMband),
    INTEGER(PhenomXHMAmpInterpolMB),
    INTEGER(PhenomTHMInspiralVersion),
    INTEGER(PhenomTPHMMergerVersion),
    INTEGER(PhenomXPNRUseTunedAngles),
    INTEGER(PhenomXPNRUseTunedCoprec),
    INTEGER(PhenomXPNRUseTunedCoprec33),
    INTEGER(PhenomXPNRForceXHMAlignment),
    REAL(PhenomXPNRInterpTolerance),
    INTEGER(PhenomXAntisymmetricWaveform),
    INTEGER(PhenomXPHMMBandVersion),
    REAL(PhenomXPHMThresholdMband),
    INTEGER(PhenomXPHMUseModes),
    INTEGER(PhenomXPHMTwistPhenomHM),
    INTEGER(EOBChooseNumOrAnalHamDer),
    INTEGER(EOBEllMaxForNyquistCheck),
};
enum { ARGUMENT_COUNT = sizeof ARGUMENTS / sizeof *ARGUMENTS };

void lal_quieten(void) {
    XLALClobberDebugLevel(0);
    gsl_set_error_handler_off();
}

bool lal_is_known_release(void) {
    return strcmp(lalSimulationVCSInfo.version, "6.2.0") == 0;
}

static bool insert_argument(LALDict *dictionary, const ModelArgument *given, ChorusError *error) {
    /* With any other, LAL reports no error and works from memory that it never set. */
    if (strcmp(given->name, "PhenomXHMReleaseVersion") == 0 && given->value != 122019 &&
        given->value != 122022) {
        return bad_input(error, "the waveform argument %s is 122019 or 122022, not %g", given->name,
                         given->value);
    }
    Suggestion suggestion = {.typed = given->name};
    for (const Argument *known = ARGUMENTS; known < ARGUMENTS + ARGUMENT_COUNT; known++) {
        if (strcmp(known->name, given->name) != 0) {
            suggestion_offer(&suggestion, known->name);
        } else if (known->insert_real) {
            known->insert_real(dictionary, given->value);
            return true;
        } else if (given->value == rint(given->value) && fabs(given->value) <= INT32_MAX) {
            known->insert_integer(dictionary, (INT4)given->value);
            return true;
        } else {
            return bad_input(error, "the waveform argument %s takes a whole number, not %g",
                             given->name, given->value);
        }
    }
    return bad_input(error, "unknown waveform argument %s; the nearest known one is %s",
                     given->name, suggestion.nearest);
}

static bool insert_modes(LALDict *dictionary, const ModelSettings *settings, ChorusError *error) {
    LALValue *modes = XLALSimInspiralCreateModeArray();
    bool valid = true;
    for (int i = 0; valid && i < settings->mode_count; i++) {
        const Mode mode = settings->modes[i];
        if (mode.l < 2 || mode.l > LAL_SIM_L_MAX_MODE_ARRAY || mode.m < -mode.l ||
            mode.m > mode.l) {
            valid = bad_input(error, "%s has no mode (%d, %d)", settings->name, mode.l, mode.m);
        } else {
            XLALSimInspiralModeArrayActivateMode(modes, mode.l, mode.m);
        }
    }
    XLALSimInspiralWaveformParamsInsertModeArray(dictionary, modes);
    XLALDestroyValue(modes);
    return valid;
}

LALDict *lal_dictionary(const ModelSettings *settings, ChorusError *error) {
    LALDict *dictionary = XLALCreateDict();
    /* bilby's default, where LAL's is every order. */
    XLALSimInspiralWaveformParamsInsertPNAmplitudeOrder(dictionary, 0);
    if (g_ascii_strcasecmp(settings->name, SPIN_TAYLOR_NAME) == 0) {
        XLALSimInspiralWaveformParamsInsertPhenomXPrecVersion(dictionary, 320);
        XLALSimInspiralWaveformParamsInsertPhenomXPFinalSpinMod(dictionary, 2);
        XLALSimInspiralWaveformParamsInsertPhenomXHMReleaseVersion(dictionary, 122022);
    }
    bool valid = settings->mode_count == 0 || insert_modes(dictionary, settings, error);
    for (int i = 0; valid && i < settings->argument_count; i++) {
        valid = insert_argument(dictionary, &settings->arguments[i], error);
    }
    if (!valid) {
        XLALDestroyDict(dictionary);
        return NULL;
    }
    return dictionary;
}
