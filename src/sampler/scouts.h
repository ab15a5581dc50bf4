/* Draws that owe nothing to the surrogate. They follow a mixture fitted to the true draws alone, a
 * little hotter than the round and with remote draws favoured. A small mode lies far out in the
 * ellipsoid of the whole posterior, the farther the smaller it is, so it gets enough of them to be
 * measured, and for the surrogate to learn it. */
#pragma once

#include <glib.h>

#include "sampler/surrogate.h"

typedef struct {
    Mixture mixture;
    int tries; /* of which those that the prior allows became draws */
} Scouts;

void scouts_fit(Scouts *scouts, const Space *space, const Lesson *lesson, Random *random);

/* Appends about `wanted` positions. */
void scouts_draw(Scouts *scouts, const Space *space, int wanted, Random *random, GArray *positions);
