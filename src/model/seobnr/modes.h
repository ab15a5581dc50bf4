/* The co-precessing modes of the inspiral and the plunge, as envelopes: h_lm exp(i m phi). */
#pragma once

#include <complex.h>

#include "model/seobnr/merger_fits.h"
#include "model/seobnr/orbit.h"

/* The non-quasi-circular correction (Pompili, section III): the factor
 * (1 + (p_r / r Omega)^2 (a_0 + a_1 / r + a_2 / r^3/2)) exp(i p_r / r Omega (b_0 + b_1 p_r^2)). */
typedef struct {
    double a[3], b[2];
} Correction;

enum { GAMMA_TERMS = 8 };

typedef struct {
    const Orbit *orbit;
    double calibration[EOB_MODES];
    Correction corrections[EOB_MODES];
    double gamma_phase[EOB_MODES][GAMMA_TERMS]; /* arg Gamma(l + 1 - i y) / y, in powers of y^2 */
    Columns points;                             /* the orbit where it was last sampled */
    Columns amplitudes;
} InspiralModes;

void eob_modes_create(InspiralModes *modes, const Orbit *orbit);
void eob_modes_free(InspiralModes *modes);

/* Samples the orbit at increasing times, at most MAX_ORBIT_NODES, for eob_envelope(), which fills
 * whole vectors. */
void eob_modes_sample(InspiralModes *modes, int count, const double *times);
void eob_envelope(const InspiralModes *modes, int mode, double *real, double *imag);

/* The remaining functions are in corrections.c. */

/* Where the ringdown takes over. */
typedef struct {
    double time;           /* within the orbit's window */
    double predicted_time; /* by the fit, which may overshoot the window */
    double frequency;      /* of the orbit */
    double chi[2];         /* along its normal */
    double chi_a;          /* half their difference, but at the reference frequency */
} Attachment;

/* (5,5) is attached this much earlier than the others. */
static inline double attachment_advance(int mode) {
    return mode == MODE_55 ? 10 : 0;
}

/* Sets the calibration and the corrections of the listed modes, so that each meets the values of
 * numerical relativity at the attachment. */
void eob_modes_correct(InspiralModes *modes, const Attachment *attachment, int count,
                       const int *list);

/* A mode at one time. */
typedef struct {
    double complex value;
    double complex log_slope; /* of its logarithm; zero if it vanishes */
} ModeState;

/* At its attachment, with the orbit's phase counted from `phase_origin`. */
ModeState eob_mode_state(InspiralModes *modes, const Attachment *attachment, int mode,
                         double phase_origin);
