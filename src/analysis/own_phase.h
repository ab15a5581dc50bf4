/* Some models, as their makers compute them, jump at isolated phases through numerical noise, which
 * harmonics cannot follow. A run samples the model without those jumps. What it stores for each
 * sample is the likelihood with them, as any other program would find it there. */
#pragma once

#include "analysis/outcome.h"

/* Finds the overlaps of that model's samples again, each at its own phase. */
bool restate_at_own_phase(const Analysis *analysis, int model, Outcome *outcome,
                          ChorusError *error);
