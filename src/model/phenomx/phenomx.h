/* IMRPhenomXPHM, with MSA or SpinTaylor angles, and its relatives XO4a, XP, XHM and XAS. */
#pragma once

#include "model/model.h"

extern const ModelKind PHENOM_X_ALIGNED, PHENOM_X_PRECESSING;
