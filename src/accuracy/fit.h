/* Fits of log10 of a model's mismatch: equations 7 and 20 of arXiv:2409.19404. */
#pragma once

#include "accuracy/domain.h"
#include "binary/masses.h"

enum { MAX_FIT_ORDER = 12, PADE_TERMS = 4 };

typedef enum {
    /* The sum over i and j of chi_perp^i y^j N_ij / D_ij. With M the total mass, N_ij is the sum
     * over k of eta^k (c_ijk0 + c_ijk1 M), and D_ij that of eta^k (|c_ijk2| + |c_ijk3| M). */
    FIT_PADE,
    /* The sum over i, j and k of c_ijk mass_ratio^i chi_1^j chi_2^k. */
    FIT_POLYNOMIAL,
} FitForm;

typedef struct {
    char model[64];
    FitForm form;
    FitVariable parallel; /* the Pade form's y: FIT_CHI_PAR or FIT_CHI_EFF */
    int orders[3];        /* the highest i, j and k */
    double *coefficients; /* the last index runs fastest */
} Fit;

int fit_coefficient_count(const Fit *fit);

double fit_log10_mismatch(const Fit *fit, const FitPoint *point);

static inline double fit_point_eta(const FitPoint *point) {
    return symmetric_from_ratio(point->value[FIT_MASS_RATIO]);
}
