/* A light binary's likelihood is a narrow peak in the chirp mass, on a plain where there seems to
 * be no signal. Under a wide prior the sampler's first draws would miss it, and the plain would
 * pass for the posterior. So the masses are first searched as densely as a bank of templates. */
#pragma once

#include "analysis/problem.h"

/* Focuses the problem on the best places that one model finds, unless the prior's own draws are
 * dense enough. Sets how many waveforms that took. */
bool search_masses(Problem *problem, int model, Random random, long *waveforms, ChorusError *error);
