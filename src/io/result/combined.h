/* The result that holds a combination of others. */
#pragma once

#include "io/result/result.h"
#include "judging/combination.h"

/* `models` names each input's model. It keeps the columns that all inputs have, and adds those that
 * follow from them. `path` is where it will go. */
bool combined_result(Result *inputs, const char *const *models, int count, Weighting weighting,
                     const Combination *combination, const char *path, Result *result,
                     ChorusError *error);
