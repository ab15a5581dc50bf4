/* A compression for each range of masses, made when a binary first needs it. The likelihood of a
 * binary therefore depends on that binary alone, and not on what the run has found so far. */
#pragma once

#include "likelihood/compression.h"

typedef struct Ladder Ladder;

/* What a model asks of a compression. A fineness above 1 is slower and more exact. */
typedef struct {
    double start_frequency_hz, fineness;
} Grade;

/* Borrows the network. */
Ladder *ladder_create(const Network *network, TimeRange times);
void ladder_free(Ladder *ladder);

/* Safe in threads. The ladder owns the compression. */
const Compression *ladder_rung(Ladder *ladder, Grade grade, double mass_1_msun, double mass_2_msun);
