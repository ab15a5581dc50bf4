/* Any of LAL's models of merging black holes, as bilby's lal_binary_black_hole gives it. */
#pragma once

#include "model/model.h"

extern const ModelKind LAL_ALIGNED, LAL_PRECESSING;

/* Half the rate at which a time-domain model is sampled. It does not depend on the band. */
double ringdown_nyquist_hz(const Binary *binary);
