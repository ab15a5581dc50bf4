/* Any of LAL's models of merging black holes, as bilby's lal_binary_black_hole gives it. */
#pragma once

#include "model/model.h"

extern const ModelKind LAL_ALIGNED, LAL_PRECESSING;
