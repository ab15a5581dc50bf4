/* What a configuration may ask of SEOBNRv5PHM. */
#pragma once

#include "model/seobnr/multipoles.h"

/* Indices into EOB_MODE, in increasing order. The first is always MODE_22. */
typedef struct {
    int count;
    int modes[EOB_MODES];
} ModeChoice;

/* Refuses by name an argument or a mode that the model cannot honour. */
bool eob_read_options(const ModelSettings *settings, ModeChoice *choice, ChorusError *error);
