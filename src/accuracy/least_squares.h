/* The coefficients of a fit whose form and orders are given. */
#pragma once

#include "accuracy/fit.h"

typedef struct {
    FitPoint point;
    double log10_mismatch;
    double error; /* sigma_log of section 4.5 of arXiv:2409.19404; NaN where it has none */
} Measurement;

typedef struct {
    int count;
    const Measurement *items;
} Measurements;

/* Allocates and fills the fit's coefficients. */
void fit_least_squares(Fit *fit, Measurements data);
