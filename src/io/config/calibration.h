/* The calibration uncertainty that a configuration names. */
#pragma once

#include "io/config/segment.h"

/* Gives each detector its calibration. Without `open_files` it only checks the settings. */
bool calibration_load(Config *config, const Segment *segment, bool open_files, Network *network,
                      ChorusError *error);
