/* Tables from `chorus mismatch`, gathered by model. */
#pragma once

#include <glib.h>

#include "accuracy/fit_set.h"
#include "accuracy/least_squares.h"

/* It starts as zeros. */
typedef struct {
    char *reference, *noise_curve; /* NULL until a table names them; later ones must agree */
    int count;
    char *models[MAX_FITS];
    GArray *training[MAX_FITS], *verification[MAX_FITS]; /* of Measurement */
    int unmeasured_rows;                                 /* those with NaN, which are left out */
} Survey;

/* Takes the columns `mismatch` and `model`, or else every `mismatch_MODEL`. A table that names no
 * model is that of `unnamed`. Read the training tables first. */
bool survey_read(Survey *survey, const char *path, const char *unnamed, bool verifies,
                 ChorusError *error);

void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)
