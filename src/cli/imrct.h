/* What the two forms of `imrct` share. */
#pragma once

#include "analysis/consistency.h"
#include "analysis/cutoff.h"
#include "cli/command.h"
#include "io/result/result.h"

enum { MAX_CUTOFFS = 16 };

typedef struct {
    char name[32];
    CutoffRule rule; /* CUTOFF_RULES for a plain frequency */
    double frequency_hz;
} Cutoff;

/* Returns their number, or zero after an error. */
int read_cutoffs(const char *list, Cutoff cutoffs[MAX_CUTOFFS], ChorusError *error);

/* A row of the output. */
typedef struct {
    char model[128];
    Cutoff cutoff;
    double snr[SIGNAL_PARTS];
    bool converged;
    Consistency consistency;
} TestRow;

/* Fills in a row's SNRs and consistency. `prior` is as in consistency_test(). */
bool test_parts(Result *inspiral, Result *ringdown, const Prior *prior, TestRow *row,
                ChorusError *error);

/* Runs both parts at each cutoff, and appends a TestRow for each model and for their mixture. */
bool test_configuration(const Arguments *arguments, Cutoff *cutoffs, int cutoff_count, GArray *rows,
                        ChorusError *error);
