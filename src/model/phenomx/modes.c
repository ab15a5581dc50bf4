#include "model/phenomx/modes.h"

#include <lal/XLALError.h>

#include "model/phenomx/lal_curves.h"

const Mode PHENOM_MODES[PHENOM_MODE_COUNT] = {[MODE_21] = {2, 1},
                                              [MODE_22] = {2, 2},
                                              [MODE_32] = {3, 2},
                                              [MODE_33] = {3, 3},
                                              [MODE_44] = {4, 4}};

Modes modes_create(const bool *wanted) {
    /* LAL's public calls fill these constants each time that they start. */
    IMRPhenomX_Initialize_Powers(&powers_of_lalpi, M_PI);
    IMRPhenomX_Initialize_Powers(&powers_of_lalpiHM, M_PI);
    Modes modes = {0};
    for (int i = 0; i < PHENOM_MODE_COUNT; i++) {
        modes.wanted[i] = wanted[i];
    }
    return modes;
}

static bool fit_dominant(LalDominant *lal, LalBinary *binary) {
    if (IMRPhenomXGetAmplitudeCoefficients(binary, &lal->amplitude) != XLAL_SUCCESS ||
        IMRPhenomXGetPhaseCoefficients(binary, &lal->phase) != XLAL_SUCCESS) {
        return false;
    }
    IMRPhenomX_Phase_22_ConnectionCoefficients(binary, &lal->phase);
    return true;
}

/* Puts the merger at time zero, and the orbit's phase at zero at the reference frequency. */
static void place_dominant(Modes *modes, LalDominant *lal, Source *source) {
    LalBinary *binary = &source->lal;
    const double reference = source->reference_frequency;
    LalOpaque powers;
    IMRPhenomX_Initialize_Powers(&powers, reference);
    const double slope = IMRPhenomX_TimeShift_22(&lal->phase, binary);
    const double constant =
        M_PI_4 - slope * reference -
        IMRPhenomX_Phase_22(reference, &powers, &lal->phase, binary) / source->eta;
    curve_turn(&modes->curves[MODE_22], constant, slope);

    const double transition = ASYMMETRY_TRANSITION * binary->ringdown_frequency;
    IMRPhenomX_Initialize_Powers(&powers, transition);
    modes->transition_phase =
        IMRPhenomX_Phase_22(transition, &powers, &lal->phase, binary) / source->eta + constant +
        slope * transition;
    modes->transition_phase_slope =
        IMRPhenomX_dPhase_22(transition, &powers, &lal->phase, binary) / source->eta + slope;
}

static void fit_higher(LalHigher *lal, PhenomMode which, LalDominant *dominant, LalBinary *binary,
                       LALDict *dictionary) {
    const Mode mode = PHENOM_MODES[which];
    LalOpaque ringdown_fits;
    IMRPhenomXHM_Initialize_QNMs(&ringdown_fits);
    IMRPhenomXHM_FillAmpFitsArray(&lal->amplitude);
    IMRPhenomXHM_FillPhaseFitsArray(&lal->phase);
    IMRPhenomXHM_SetHMWaveformVariables(mode.l, mode.m, &lal->mode, binary, &ringdown_fits,
                                        dictionary);
    if (which == MODE_32) {
        GetSpheroidalCoefficients(&lal->phase, &dominant->phase, &lal->mode, binary);
    }
    IMRPhenomXHM_GetAmplitudeCoefficients(&lal->amplitude, &lal->phase, &dominant->amplitude,
                                          &dominant->phase, &lal->mode, binary);
    IMRPhenomXHM_GetPhaseCoefficients(&lal->amplitude, &lal->phase, &dominant->amplitude,
                                      &dominant->phase, &lal->mode, binary, dictionary);
}

bool modes_fit(Modes *modes, Source *source, LALDict *dictionary) {
    LalDominant dominant;
    if (!fit_dominant(&dominant, &source->lal)) {
        return false;
    }
    modes->curves[MODE_22] = dominant_curve(&dominant, source);
    place_dominant(modes, &dominant, source);
    const bool symmetric =
        source->eta == 0.25 && source->binary.spin_1[2] == source->binary.spin_2[2];
    for (PhenomMode which = 0; which < PHENOM_MODE_COUNT; which++) {
        modes->present[which] = modes->wanted[which] && !(symmetric && PHENOM_MODES[which].m % 2);
        if (!modes->present[which] || which == MODE_22) {
            continue;
        }
        LalHigher higher;
        fit_higher(&higher, which, &dominant, &source->lal, dictionary);
        if (which == MODE_32) {
            modes->curves[which] = mixed_curve(&higher, &dominant, source, modes->spheroidal);
        } else {
            modes->curves[which] = higher_curve(&higher, source);
        }
    }
    return true;
}

void modes_sample(const Modes *modes, PhenomMode which, const Abscissae *at, Ordinates *values) {
    if (which == MODE_32) {
        curve_sample_mixed(&modes->curves[which], modes->spheroidal, at, values);
    } else {
        curve_sample(&modes->curves[which], at, values);
    }
}
