/* A detector's one-sided power spectral density. */
#pragma once

#include <stdbool.h>

typedef struct {
    int count;
    double *frequency_hz; /* increasing */
    double *psd;          /* 1/Hz; infinite where the curve says nothing */
} NoiseCurve;

/* With `count` rows to fill. */
NoiseCurve noise_curve_create(int count);
void noise_curve_clear(NoiseCurve *curve);

/* One of the curves compiled in: aLIGO_O4_high, aLIGO_ZERO_DET_high_P, AdV or KAGRA_design. The
 * name of bilby's file for it will do too. False for any other name. */
bool noise_curve_design(const char *name, NoiseCurve *curve);

/* The name of bilby's default curve for a detector. */
const char *default_design(const char *detector);

/* Linear between rows, as in bilby, and infinite outside them. */
double noise_curve_at(const NoiseCurve *curve, double frequency_hz);
