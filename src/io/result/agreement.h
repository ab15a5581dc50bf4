/* Whether finished results can be combined. */
#pragma once

#include "io/result/result.h"
#include "model/model.h"

/* Refuses two results of different data, priors or reference frequencies. What either does not
 * record cannot be checked. */
bool results_agree(const Result *first, const Result *second, ChorusError *error);

/* Whether a result records its data and its prior. */
bool result_is_checkable(const Result *result);

/* The name and arguments of the one model that made a result. */
bool result_model(const Result *result, ModelSettings *model, ChorusError *error);
