/* bilby's parameters for a simulation, which fixes the mass ratio and the spins. */
#pragma once

#include "binary/quantity.h"
#include "model/model.h"

/* `given` needs a mass, and for a waveform `phase` and either `iota` or `theta_jn`; `phi_jl` may
 * stand in for `phase`. Whatever else it says about the binary must agree with the simulation,
 * whose own values are the ones returned. Angles that are not needed are chosen, as for a table. */
bool simulation_parameters(const ModelSettings *settings, const Point *given, Part last_needed,
                           Parameters *parameters, ChorusError *error);
