/* Fits for several models against one reference, and their form as JSON. */
#pragma once

#include "accuracy/fit.h"
#include "base/error.h"

#define FIT_FILE_FORMAT "chorus-fit"

enum { MAX_FITS = 32 };

typedef struct {
    char *origin; /* who made the fits, and how far to trust them */
    char *reference, *noise_curve;
    Domain domain;
    int count;
    Fit fits[MAX_FITS];
} FitSet;

/* The fits of arXiv:2409.19404. */
FitSet *fit_set_published(ChorusError *error);

FitSet *fit_set_from_json(const char *text, ChorusError *error);

/* The caller frees the text with free(). */
char *fit_set_to_json(const FitSet *set);

/* Frees the strings and the coefficients too. Takes NULL. */
void fit_set_free(FitSet *set);

/* Refuses a model that has none, with the ways forward. */
const Fit *fit_set_find(const FitSet *set, const char *model, ChorusError *error);

const char *fit_form_name(FitForm form);
