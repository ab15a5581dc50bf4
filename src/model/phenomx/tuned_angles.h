/* The angles of IMRPhenomXO4a: the MSA ones, joined to fits to numerical relativity (Hamilton et
 * al., arXiv:2107.08876; Thompson et al., arXiv:2312.10025). */
#pragma once

#include "model/phenomx/angles.h"

/* Also gives the source its remnant and the tuning of its co-precessing modes. */
bool angles_tuned(Angles *angles, Source *source, LALDict *dictionary);
