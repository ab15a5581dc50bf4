/* The model NR_hdf5: the settings' simulation at any total mass, in LAL's frame and with its taper.
 */
#pragma once

#include "model/model.h"

extern const ModelKind SIMULATED;

/* Whether the settings name this model, and so need a simulation. */
bool model_is_simulation(const ModelSettings *settings);
