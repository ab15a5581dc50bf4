/* The inspiral-merger-ringdown consistency test: arXiv:2506.19990, section V. */
#pragma once

#include "binary/prior.h"

/* The remnant as one part of the signal has it, in equally weighted samples. */
typedef struct {
    int count;
    const double *mass_msun, *spin;
    double snr; /* of that part; NaN if unknown */
} Remnants;

/* The posterior of the inspiral's value less the ringdown's, over their mean (equations 19 to 23).
 */
typedef struct {
    double mean, deviation;
} Deviation;

typedef enum { CONSISTENT, INCONSISTENT, TOO_QUIET } Verdict;

typedef struct {
    double d2d; /* the probability inside the contour of equal density through zero */
    Deviation mass, spin;
    Verdict verdict;
} Consistency;

/* With the prior that both parts were sampled under, the deviations are reweighted to a flat prior.
 * With NULL they are not. */
Consistency consistency_test(Remnants inspiral, Remnants ringdown, const Prior *prior);

/* Fills in that many samples of each deviation, not reweighted. */
enum { MAX_DEVIATIONS = 1000000 };
void consistency_deviations(Remnants inspiral, Remnants ringdown, int count, double *mass,
                            double *spin);
