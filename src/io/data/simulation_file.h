/* Numerical-relativity simulations in LVCNR's Formats 1 to 3, and the layouts before them. */
#pragma once

#include "model/simulation/simulation.h"

/* Not safe in threads, as HDF5 is not. Free with simulation_free(). */
Simulation *simulation_read(const char *path, ChorusError *error);
