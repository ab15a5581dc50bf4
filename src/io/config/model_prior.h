/* The prior on models that a configuration names. */
#pragma once

#include "analysis/analysis.h"
#include "io/config/segment.h"

/* After the prior on the binary. Without `open_files`, it leaves one that needs a file NULL. */
bool model_prior_load(Config *config, const Segment *segment, bool open_files, Analysis *analysis,
                      ChorusError *error);
