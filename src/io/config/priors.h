/* The priors that a configuration names, and whether they suit the segment and the models. */
#pragma once

#include "analysis/analysis.h"
#include "io/config/segment.h"

/* Without `open_files`, each leaves a prior that is in a file NULL. */
bool binary_prior_load(Config *config, const Segment *segment, bool open_files, Analysis *analysis,
                       ChorusError *error);
bool model_prior_load(Config *config, const Segment *segment, bool open_files, Analysis *analysis,
                      ChorusError *error);

/* Refuses a binary with spins that a model of aligned spins would have to ignore. */
bool check_spins_aligned(const ModelSettings *model, const Parameters *parameters,
                         ChorusError *error);

/* bilby's test under `enforce-signal-duration`, for a signal that enters the band there. */
bool check_signal_duration(const Segment *segment, double frequency_hz,
                           const Parameters *parameters, double slack_s, ChorusError *error);
