/* Averages over a campaign's rows by mass ratio: equation 18 of arXiv:2506.19990. */
#pragma once

#include "io/table/ledger.h"

typedef struct Averages Averages;

/* What is averaged: say, the "score" of "chi_p" under "NR-informed". */
typedef struct {
    const char *measure, *parameter, *method;
} Averaged;

Averages *averages_create(void);
void averages_free(Averages *averages);

/* Counts towards all rows, and towards those whose Q = 1 / mass_ratio rounds to the same number. */
void averages_add(Averages *averages, Averaged what, double mass_ratio, bool converged,
                  double value);

/* A row for each measure, group and parameter, and a column for each method. */
Ledger *averages_ledger(const Averages *averages);
