/* A light binary's likelihood is a narrow peak in the chirp mass, on a plateau where there seems to
 * be no signal. Under a wide prior the sampler's first draws would miss it, and the plateau would
 * pass for the posterior. So the masses are first searched as densely as a bank of templates. */
#pragma once

#include "analysis/problem.h"
#include "base/progress.h"

/* Focuses the problem on the best places that one model finds, and records its sighting. It does
 * nothing where the prior's own draws are dense enough. */
bool search_masses(Problem *problem, int model, Random random, ChorusProgress progress,
                   ChorusError *error);
