/* The prior on the binary, and whether it suits the segment and the models. */
#pragma once

#include "analysis/analysis.h"
#include "io/config/segment.h"

/* Without `open_files`, it leaves a prior that is in a file NULL. `aligned_model` names a model
 * that takes only aligned spins, or is NULL. */
bool binary_prior_load(Config *config, const Segment *segment, bool open_files,
                       const char *aligned_model, Analysis *analysis, ChorusError *error);
