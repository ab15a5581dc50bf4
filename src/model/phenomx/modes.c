#include "model/phenomx/modes.h"

#include <lal/XLALError.h>
#include <math.h>

const Mode PHENOM_MODES[PHENOM_MODE_COUNT] = {[MODE_21] = {2, 1},
                                              [MODE_22] = {2, 2},
                                              [MODE_32] = {3, 2},
                                              [MODE_33] = {3, 3},
                                              [MODE_44] = {4, 4}};

enum { MAX_KNOTS = 1024 };

/* Of a mode between knots, over the Newtonian (2,2) mode, before the last halving of the knots'
 * spacing. That leaves about a tenth of it. */
static const double MODE_TOLERANCE = 3e-4;
/* In u. */
static const double WIDEST_SPACING = 0.04;
static const double NARROWEST_SPACING = 2e-3;

/* LAL's state for one binary and one of its modes. */
typedef struct {
    Source *source;
    PhenomMode which;
    double newtonian_amplitude;
    double time_shift, phase_shift; /* of the (2,2) mode */
    LalOpaque amplitude_22, phase_22, ringdown_fits;
    LalOpaque mode, amplitude, phase;
    LalOpaque powers;
    double phase_offset;
} Generator;

Modes modes_create(const bool *wanted) {
    /* LAL's public calls fill these constants each time that they start. */
    IMRPhenomX_Initialize_Powers(&powers_of_lalpi, M_PI);
    IMRPhenomX_Initialize_Powers(&powers_of_lalpiHM, M_PI);
    Modes modes = {0};
    for (int i = 0; i < PHENOM_MODE_COUNT; i++) {
        modes.wanted[i] = wanted[i];
        modes.tables[i] = spline_create(MODE_COLUMNS, MAX_KNOTS);
    }
    return modes;
}

void modes_free(Modes *modes) {
    for (int i = 0; i < PHENOM_MODE_COUNT; i++) {
        spline_free(&modes->tables[i]);
    }
}

/* Needs the powers of that frequency. */
static double phase_22(Generator *g, double frequency) {
    return IMRPhenomX_Phase_22(frequency, &g->powers, &g->phase_22, &g->source->lal) /
               g->source->eta +
           g->time_shift * frequency + g->phase_shift;
}

static bool prepare_22(Generator *g, Source *source) {
    g->source = source;
    if (IMRPhenomXGetAmplitudeCoefficients(&source->lal, &g->amplitude_22) != XLAL_SUCCESS ||
        IMRPhenomXGetPhaseCoefficients(&source->lal, &g->phase_22) != XLAL_SUCCESS) {
        return false;
    }
    IMRPhenomX_Phase_22_ConnectionCoefficients(&source->lal, &g->phase_22);
    IMRPhenomX_Initialize_Powers(&g->powers, source->reference_frequency);
    g->time_shift = IMRPhenomX_TimeShift_22(&g->phase_22, &source->lal);
    g->phase_shift = 0;
    g->phase_shift = M_PI_4 - phase_22(g, source->reference_frequency);
    g->newtonian_amplitude = sqrt(2 * source->eta / (3 * cbrt(M_PI)));
    IMRPhenomXHM_Initialize_QNMs(&g->ringdown_fits);
    IMRPhenomXHM_FillAmpFitsArray(&g->amplitude);
    IMRPhenomXHM_FillPhaseFitsArray(&g->phase);
    return true;
}

static void prepare_higher_mode(Generator *g, LALDict *dictionary) {
    LalBinary *binary = &g->source->lal;
    const Mode mode = PHENOM_MODES[g->which];
    IMRPhenomXHM_SetHMWaveformVariables(mode.l, mode.m, &g->mode, binary, &g->ringdown_fits,
                                        dictionary);
    if (g->which == MODE_32) {
        GetSpheroidalCoefficients(&g->phase, &g->phase_22, &g->mode, binary);
    }
    IMRPhenomXHM_GetAmplitudeCoefficients(&g->amplitude, &g->phase, &g->amplitude_22, &g->phase_22,
                                          &g->mode, binary);
    IMRPhenomXHM_GetPhaseCoefficients(&g->amplitude, &g->phase, &g->amplitude_22, &g->phase_22,
                                      &g->mode, binary, dictionary);
}

static void amplitude_and_phase(Generator *g, double frequency, double *amplitude, double *phase) {
    LalBinary *binary = &g->source->lal;
    IMRPhenomX_Initialize_Powers(&g->powers, frequency);
    if (g->which == MODE_22) {
        *amplitude = IMRPhenomX_Amplitude_22(frequency, &g->powers, &g->amplitude_22, binary);
        *phase = phase_22(g, frequency);
    } else if (g->which == MODE_32) {
        *amplitude = IMRPhenomXHM_Amplitude_ModeMixing(
            &g->powers, &g->amplitude, &g->phase, &g->mode, &g->amplitude_22, &g->phase_22, binary);
        *phase = IMRPhenomXHM_Phase_ModeMixing(&g->powers, &g->amplitude, &g->phase, &g->mode,
                                               &g->amplitude_22, &g->phase_22, binary);
    } else {
        *amplitude = IMRPhenomXHM_Amplitude_noModeMixing(&g->powers, &g->amplitude, &g->mode);
        *phase = IMRPhenomXHM_Phase_noModeMixing(&g->powers, &g->phase, &g->mode, binary);
    }
    if (PHENOM_MODES[g->which].l % 2) {
        *amplitude = -*amplitude;
    }
}

static double evaluate_mode(double u, const double *guess, double *values, void *context) {
    Generator *g = context;
    const double frequency = u * u * u;
    const double u5 = frequency * u * u;
    double amplitude = 0;
    double phase = 0;
    amplitude_and_phase(g, frequency, &amplitude, &phase);
    values[MODE_AMPLITUDE] = amplitude * frequency * sqrt(u);
    values[MODE_PHASE] = (phase - g->phase_offset) * u5;
    const double slip = (values[MODE_PHASE] - guess[MODE_PHASE]) / u5;
    return (fabs(values[MODE_AMPLITUDE] - guess[MODE_AMPLITUDE]) +
            fabs(values[MODE_AMPLITUDE] * slip)) /
           (MODE_TOLERANCE * g->newtonian_amplitude);
}

/* In the (3,2) mode's ringdown, LAL gives the argument of a complex number. Knots crowd around
 * each of its jumps that matters, which makes them plain to see. */
static void unwrap_ringdown(Spline *table, const LalBinary *binary) {
    const double start = cbrt(binary->ringdown_frequency - binary->damping_frequency);
    double *column = spline_column(table, MODE_PHASE);
    double previous = 0;
    for (int i = 0; i < table->count; i++) {
        const double u = table->knots[i];
        const double u5 = u * u * u * u * u;
        if (i > 0 && table->knots[i - 1] > start) {
            column[i] -= 2 * M_PI * u5 * rint((column[i] / u5 - previous) / (2 * M_PI));
        }
        previous = column[i] / u5;
    }
}

static bool tabulate(Generator *g, Spline *table) {
    double amplitude = 0;
    amplitude_and_phase(g, g->source->lal.ringdown_frequency * PHENOM_MODES[g->which].m * 0.3,
                        &amplitude, &g->phase_offset);

    const double first = cbrt(g->source->lowest_frequency);
    const double span = cbrt(g->source->highest_frequency) - first;
    const int pieces = (int)fmax(3, ceil(span / WIDEST_SPACING));
    table->count = pieces + 1;
    for (int i = 0; i <= pieces; i++) {
        table->knots[i] = first + span * i / pieces;
    }
    if (!spline_tabulate(table, evaluate_mode, g, NARROWEST_SPACING)) {
        return false;
    }
    if (g->which == MODE_32) {
        unwrap_ringdown(table, &g->source->lal);
    }
    spline_fit(table, SPLINE_NOT_A_KNOT);
    return spline_is_finite(table);
}

static void note_transition(Generator *g, Modes *modes) {
    LalBinary *binary = &g->source->lal;
    const double frequency = ASYMMETRY_TRANSITION * binary->ringdown_frequency;
    IMRPhenomX_Initialize_Powers(&g->powers, frequency);
    modes->transition_phase = phase_22(g, frequency);
    modes->transition_phase_slope =
        IMRPhenomX_dPhase_22(frequency, &g->powers, &g->phase_22, binary) / g->source->eta +
        g->time_shift;
}

bool modes_tabulate(Modes *modes, Source *source, LALDict *dictionary) {
    Generator generator;
    if (!prepare_22(&generator, source)) {
        return false;
    }
    note_transition(&generator, modes);
    const bool symmetric =
        source->eta == 0.25 && source->binary.spin_1[2] == source->binary.spin_2[2];
    for (PhenomMode which = 0; which < PHENOM_MODE_COUNT; which++) {
        modes->tables[which].count = 0;
        if (!modes->wanted[which] || (symmetric && PHENOM_MODES[which].m % 2)) {
            continue;
        }
        generator.which = which;
        if (which != MODE_22) {
            prepare_higher_mode(&generator, dictionary);
        }
        if (!tabulate(&generator, &modes->tables[which])) {
            return false;
        }
        modes->phase_offsets[which] = generator.phase_offset;
    }
    return true;
}
