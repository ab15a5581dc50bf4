/* From co-precessing modes and their angles to what one observer sees. */
#pragma once

#include "model/phenomx/asymmetry.h"

/* All that is known of a binary before there is an observer. */
typedef struct {
    Source source;
    Modes modes;
    Angles angles;
    Asymmetry asymmetry;
} Solution;

/* One harmonic for each order m among the wanted modes. False if one is not finite. */
bool twist(const Solution *solution, View view, Frequencies frequencies, Harmonics *harmonics);
