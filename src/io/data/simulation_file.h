/* Numerical-relativity simulations in LVCNR's Formats 1 to 3, and the layouts before them. */
#pragma once

#include <glib.h>

#include "model/simulation/simulation.h"

/* Adds what it reads to the digest. Not safe in threads, as HDF5 is not. Free with
 * simulation_free(). */
Simulation *simulation_read(const char *path, GChecksum *content, ChorusError *error);
