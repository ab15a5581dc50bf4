/* Choosing a fit's orders, and judging it on points that it was not trained on. */
#pragma once

#include "accuracy/least_squares.h"
#include "base/error.h"

/* The measures of Table 2 of arXiv:2409.19404, and three more. All are of log10 of the mismatch. */
typedef struct {
    int count;
    double relative_distance;   /* equation 21 */
    double relative_difference; /* equation 22 */
    double unexplained;         /* 1 - R^2, with sums of squares taken about zero */
    double chi_squared;         /* a point, among those that have an error */
    double median_relative_error, rms_error, greatest_error;
} Quality;

/* The coefficients that are free. */
int fit_parameter_count(const Fit *fit);

/* Fits the given form. Unless they are `fixed`, it first searches for the orders that do best in
 * cross-validation. The quality is that of the cross-validation. */
bool fit_train(Fit *fit, bool fixed, Measurements data, Quality *quality, ChorusError *error);

Quality fit_quality(const Fit *fit, Measurements data);

/* Cuts a domain down to the box that a fit's data span. */
bool narrow_domain(Domain *domain, const Fit *fit, Measurements data, ChorusError *error);
