/* Calibration in a result: bilby's parameters `recalib_H1_amplitude_0` and so on. */
#pragma once

#include <jansson.h>

#include "analysis/outcome.h"
#include "io/table/table.h"

/* Both add nothing when the calibration is exact. */
void calibration_add_columns(const Network *network, const Posterior *posterior, Table *table);
void calibration_add_priors(const Network *network, json_t *priors);
