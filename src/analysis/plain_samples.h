/* The plain likelihood at samples of a posterior. */
#pragma once

#include "analysis/outcome.h"

typedef struct {
    Overlaps overlaps;     /* without calibration */
    double log_likelihood; /* under the sample's own curves; NaN where the model fails */
} PlainValue;

/* One for each sample, found in threads. Free with g_free(). */
PlainValue *plain_values_at(const Analysis *analysis, const ModelSettings *settings, int count,
                            const Sample *samples, ChorusError *error);
