/* What a configuration says about waveform models. */
#pragma once

#include "analysis/analysis.h"
#include "io/config/segment.h"

/* Fills in the analysis's models and reference frequency. It makes no workspace. */
bool models_read(const Config *config, const Segment *segment, Analysis *analysis,
                 ChorusError *error);

/* The model of the injected signal, after models_read(). */
bool injection_model_read(const Config *config, const Segment *segment, const Analysis *analysis,
                          ModelSettings *settings, ChorusError *error);

/* If the model is NR_hdf5, reads its file and lends it to the settings. Without `open_files` the
 * file only has to be named. The caller frees the simulation. */
bool simulation_load(Config *config, bool is_injected, bool open_files, ModelSettings *settings,
                     Simulation **simulation, ChorusError *error);

/* Whether a workspace can be made, and for which spins. Without `open_files`, a model that has to
 * read a simulation passes. */
bool model_check(const ModelSettings *settings, bool open_files, bool *aligned_spins_only,
                 ChorusError *error);

/* Refuses a binary with spins that a model of aligned spins would have to ignore. */
bool check_spins_aligned(const char *model, const Parameters *parameters, ChorusError *error);
