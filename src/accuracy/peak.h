/* The template that best matches a signal, by Newton's method on series for their overlaps. */
#pragma once

#include "accuracy/templates.h"

/* Chebyshev polynomials in the time shift, which runs from -1 to 1 across a window. */
enum { TIME_TERMS = 24 };

enum { AZIMUTH, PHASE_TURN, TIME_SHIFT, PEAK_AXES };

typedef struct {
    double axis[PEAK_AXES];
} Place;

typedef struct {
    const Templates *templates;
    /* Of a signal of unit norm with each template's h+ and hx. */
    float overlaps[FOURIER_TERMS][FOURIER_ROWS][POLARISATIONS][TIME_TERMS];
    bool plus_only; /* or else the template has the best polarisability */
} Landscape;

/* The match, squared but with its sign, from overlaps and a Gram matrix. */
double squared_match(const double overlaps[POLARISATIONS], const double gram[GRAM_ENTRIES],
                     bool plus_only);

/* The highest peak that is reached from a guess, or from a grid of starts around the angles. */
Place highest_peak(const Landscape *landscape, Place guess);
