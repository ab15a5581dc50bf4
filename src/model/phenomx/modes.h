/* The co-precessing modes of IMRPhenomXHM, with the coefficients that LAL finds from its fits. */
#pragma once

#include "model/phenomx/curve.h"
#include "model/phenomx/source.h"

typedef enum { MODE_21, MODE_22, MODE_32, MODE_33, MODE_44, PHENOM_MODE_COUNT } PhenomMode;

/* In the order of m. */
extern const Mode PHENOM_MODES[PHENOM_MODE_COUNT];

/* Where the asymmetric mode of IMRPhenomXO4a changes form, as a share of the ringdown frequency. */
#define ASYMMETRY_TRANSITION 0.85

typedef struct {
    bool wanted[PHENOM_MODE_COUNT];
    bool present[PHENOM_MODE_COUNT]; /* wanted, and not zero by symmetry */
    /* Of (-1)^l times (l, -m), in units of the total mass squared over the distance. */
    Curve curves[PHENOM_MODE_COUNT];
    Curve spheroidal[2]; /* what the spheroidal (2,2) and (3,2) add to the ringdown of (3,2) */
    double transition_phase, transition_phase_slope; /* of the (2,2) mode */
} Modes;

Modes modes_create(const bool *wanted);

/* For the source's final spin. */
bool modes_fit(Modes *modes, Source *source, LALDict *dictionary);

void modes_sample(const Modes *modes, PhenomMode which, const Abscissae *at, Ordinates *values);
