/* LAL starts most models below the band and tapers them there. It tapers surrogates and simulations
 * over their first cycles, inside the band, which would add about 0.005 to every mismatch. So
 * those start up to an octave lower, as far as their length allows for each binary. */
#pragma once

#include "accuracy/band.h"

enum { MAX_STARTS = 16 };

typedef struct {
    int count;
    Model *models[MAX_STARTS]; /* the first has the settings' own start, and the last the lowest */
} Starts;

/* Clear them even after a failure. */
bool starts_init(Starts *starts, const ModelSettings *settings, ChorusError *error);
void starts_clear(Starts *starts);

/* The model with the lowest start that this binary can have. It is yet to be solved. */
Model *starts_earliest(const Starts *starts, SparseBand *band, const Binary *binary);
