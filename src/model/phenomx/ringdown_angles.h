/* The SpinTaylor angles through merger and ringdown (Colleoni et al., arXiv:2412.16721). */
#pragma once

#include "model/phenomx/angles.h"

/* Replaces alpha and beta in the table, from just under `inspiral_end`, by their continuation to
 * the highest frequency. Then fills epsilon throughout, by the condition of least rotation. Returns
 * the frequency at which the continuation takes over. */
double continue_through_ringdown(Angles *angles, const Source *source, double inspiral_end);
