/* LAL's coefficients of one mode, arranged as a curve. */
#pragma once

#include "model/phenomx/curve.h"
#include "model/phenomx/source.h"

typedef struct {
    LalAmplitude22 amplitude;
    LalPhase22 phase;
} LalDominant;

typedef struct {
    LalMode mode;
    LalAmplitude amplitude;
    LalPhase phase;
} LalHigher;

/* With no origin of time or of phase yet. */
Curve dominant_curve(const LalDominant *lal, const Source *source);

Curve higher_curve(const LalHigher *lal, const Source *source);

/* (3,2) up to its ringdown, which is the sum of `spheroidal`. */
Curve mixed_curve(const LalHigher *lal, const LalDominant *dominant, const Source *source,
                  Curve spheroidal[2]);
