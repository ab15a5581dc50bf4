/* The noise and the strain that a configuration names. */
#pragma once

#include "io/config/segment.h"
#include "model/polarisations.h"

/* Refuses settings that name no source for a detector's noise or, if it is needed, its strain. It
 * opens no file. */
bool data_check_settings(Config *config, const Segment *segment, const Network *network,
                         bool needs_strain, ChorusError *error);

/* Gives the network its bins and each detector its noise, and a strain of zero. */
bool data_load_noise(Config *config, const Segment *segment, Network *network, ChorusError *error);

/* After that, the strain. `signal` is NULL if nothing is injected. */
bool data_load_strain(Config *config, const Segment *segment, const Polarisations *signal,
                      const Parameters *injection, Network *network, ChorusError *error);
