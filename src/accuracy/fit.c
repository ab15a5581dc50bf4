#include "accuracy/fit.h"

#include <gsl/gsl_poly.h>
#include <math.h>
#include <stddef.h>

int fit_coefficient_count(const Fit *fit) {
    const int monomials = (fit->orders[0] + 1) * (fit->orders[1] + 1) * (fit->orders[2] + 1);
    return fit->form == FIT_PADE ? PADE_TERMS * monomials : monomials;
}

/* N_ij / D_ij. */
static double pade_ratio(const double *coefficients, int order, double eta, double mass_msun) {
    double numerator = 0;
    double denominator = 0;
    for (int k = order; k >= 0; k--) {
        const double *c = coefficients + (ptrdiff_t)k * PADE_TERMS;
        numerator = numerator * eta + (c[0] + c[1] * mass_msun);
        denominator = denominator * eta + (fabs(c[2]) + fabs(c[3]) * mass_msun);
    }
    return numerator / denominator;
}

double fit_log10_mismatch(const Fit *fit, const FitPoint *point) {
    const bool pade = fit->form == FIT_PADE;
    const double *value = point->value;
    const double x = value[pade ? FIT_CHI_PERP : FIT_MASS_RATIO];
    const double y = value[pade ? fit->parallel : FIT_CHI_1];
    const double eta = fit_point_eta(point);
    const int stride = (fit->orders[2] + 1) * (pade ? PADE_TERMS : 1);
    const double *c = fit->coefficients + fit_coefficient_count(fit);
    double sum = 0;
    for (int i = fit->orders[0]; i >= 0; i--) {
        double row = 0;
        for (int j = fit->orders[1]; j >= 0; j--) {
            c -= stride;
            row = row * y + (pade ? pade_ratio(c, fit->orders[2], eta, value[FIT_TOTAL_MASS])
                                  : gsl_poly_eval(c, fit->orders[2] + 1, value[FIT_CHI_2]));
        }
        sum = sum * x + row;
    }
    return sum;
}
