/* The cutoffs of a consistency test, as users name them. */
#pragma once

#include "io/table/table.h"
#include "judging/cutoff.h"

enum { MAX_CUTOFFS = 16 };

typedef struct {
    char name[32];
    CutoffRule rule;     /* CUTOFF_RULES for a plain frequency */
    double frequency_hz; /* NaN until its rule has been applied */
} Cutoff;

typedef struct {
    int count;
    Cutoff items[MAX_CUTOFFS];
} Cutoffs;

/* From the value of `--cutoff`. */
bool cutoffs_read(const char *list, Cutoffs *cutoffs, ChorusError *error);

/* Adds columns for each binary's remnant, and for its frequency by each rule. */
bool add_cutoff_columns(Table *points, ChorusError *error);
