/* Equation 2 of arXiv:2409.19404: the mismatch of signals with the best of their templates. */
#pragma once

#include "accuracy/peak.h"

/* A workspace. It starts as zeros. */
typedef struct {
    Templates templates;
    Landscape landscape;
    double centre_s, half_width_s; /* of the window of time shifts */
    const float *signal;           /* the whitened h+ and then hx */
    Place own_angles, last_peak;
    /* Of the signal's two polarisations with each term of the templates' series. */
    float overlaps[FOURIER_TERMS * FOURIER_ROWS * POLARISATIONS][POLARISATIONS][TIME_TERMS];
    float *chebyshev, *columns, *waveforms;
    size_t chebyshev_capacity, columns_capacity, waveforms_capacity;
} Search;

/* After filling the templates: centres the window on a signal of their inclination. */
void search_open_window(Search *search, const SparseBand *band, const float *signal,
                        double phi_ref);

/* Takes up another signal of that inclination, and borrows it. */
void search_take_signal(Search *search, const SparseBand *band, const float *signal,
                        double phi_ref);

/* Of cos(kappa) h+ + sin(kappa) hx, over time, both angles and, unless `plus_only`, the template's
 * polarisability. NaN where that signal vanishes, as hx does in the plane of an aligned binary. */
double search_mismatch(Search *search, const SparseBand *band, double kappa, bool plus_only);

void search_clear(Search *search);
