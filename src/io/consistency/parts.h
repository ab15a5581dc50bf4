/* The consistency test on the posteriors of an inspiral and a ringdown. */
#pragma once

#include "io/consistency/cutoffs.h"
#include "io/result/result.h"
#include "judging/consistency.h"

typedef struct {
    char model[128]; /* or a method of combining models */
    Cutoff cutoff;
    double snr[SIGNAL_PARTS];
    bool converged;
    Consistency consistency;
} TestRow;

/* Fills in a row's model, cutoff and convergence from what finished results say of themselves.
 * Refuses bands that overlap. */
bool describe_parts(const Result *inspiral, const Result *ringdown, TestRow *row,
                    ChorusError *error);

/* Fills in its SNRs and consistency. `prior` is as in consistency_test(). */
bool test_parts(Result *inspiral, Result *ringdown, const Prior *prior, TestRow *row,
                ChorusError *error);

/* That many samples of `mass_deviation` and `spin_deviation`. */
Table *deviations_table(Result *inspiral, Result *ringdown, int count, ChorusError *error);
