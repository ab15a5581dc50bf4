/* The noise and the strain that a configuration names. */
#pragma once

#include "io/config/segment.h"
#include "model/polarisations.h"

/* Refuses settings that name no source for a detector's data. It opens no file. */
bool data_check_settings(Config *config, const Segment *segment, const Network *network,
                         ChorusError *error);

/* Gives the network its bins and each detector its noise, and a strain of zero. */
bool data_load_noise(Config *config, const Segment *segment, Network *network, ChorusError *error);

/* After that, the strain. `signal` is NULL if nothing is injected. */
bool data_load_strain(Config *config, const Segment *segment, const Polarisations *signal,
                      const Parameters *injection, Network *network, ChorusError *error);
