/* The interface that every waveform model sits behind. */
#pragma once

#include "base/error.h"
#include "binary/binary.h"
#include "model/harmonics.h"

enum { MAX_MODEL_ARGUMENTS = 24, MAX_LISTED_MODES = 96 };

/* An entry of `waveform-arguments-dict`. True is 1 and False is 0. */
typedef struct {
    char name[64];
    double value;
} ModelArgument;

typedef struct {
    int l, m;
} Mode;

typedef struct Simulation Simulation;

/* What a configuration says about one model. */
typedef struct {
    char name[64];
    double duration_s;
    double start_frequency_hz; /* of the (2,2) mode; the waveform is zero below it */
    double maximum_frequency_hz;
    double reference_frequency_hz;
    ModelArgument arguments[MAX_MODEL_ARGUMENTS];
    int argument_count;
    int mode_count; /* 0 for the model's own choice */
    Mode modes[MAX_LISTED_MODES];
    const Simulation *simulation; /* for NR_hdf5; borrowed */
    /* The caller does not turn the harmonics to other phases. A model may then follow its reference
     * even where that one's numerical noise depends on the phase, and may cost more. */
    bool at_own_phase;
    /* It makes data. An error there shifts ln L by the SNR squared, so the IMRPhenomX family is
     * left to LAL, whose interpolation is in bilby's data too. */
    bool is_injected;
} ModelSettings;

/* A workspace serves one thread. model_create() makes them one at a time. */
typedef struct {
    /* Whether this is the implementation of those settings. The first in the list that is, serves.
     */
    bool (*serves)(const ModelSettings *settings);
    /* Refuses by name an argument or a mode that it cannot honour. */
    void *(*create)(const ModelSettings *settings, ChorusError *error);
    void (*free)(void *workspace);
    /* The work that does not depend on the observer. Either mass may be the larger. False where
     * the model fails. The outcome never depends on earlier calls. */
    bool (*solve)(void *workspace, const Binary *binary);
    /* The solved binary as one observer sees it. The value at a bin does not depend, beyond the
     * model's accuracy, on which other bins are asked for. */
    bool (*observe)(void *workspace, View view, Frequencies frequencies, Harmonics *harmonics);
    /* Whether the harmonics follow `phase`. If not, each phase is a call of its own. */
    bool separates_phase;
    /* Whether `at_own_phase` changes anything. NULL where it never does. */
    bool (*jumps_with_phase)(const ModelSettings *settings);
    bool aligned_spins_only;
    /* Roughly, milliseconds a call at 60 solar masses. The cheapest model of a run explores. */
    double cost;
} ModelKind;

typedef struct {
    const ModelKind *kind;
    ModelSettings settings;
    void *workspace;
} Model;

/* Refuses an unknown name, with the nearest known one. */
Model *model_create(const ModelSettings *settings, ChorusError *error);
/* By one implementation, which must serve the settings: to compare ours with LAL's. */
Model *model_create_as(const ModelKind *kind, const ModelSettings *settings, ChorusError *error);
void model_free(Model *model);

/* Solves and observes, at the parameters' own phase. False where the model fails. */
bool model_harmonics(Model *model, const Parameters *parameters, Frequencies frequencies,
                     Harmonics *harmonics);

/* The most that the heavier mass over the lighter, and either spin, may be. */
typedef struct {
    double mass_ratio, spin;
} ModelRange;

/* Where a surrogate gives waveforms, and the part of that where it was trained. False for a model
 * that has no such limits. */
bool model_range(const ModelSettings *settings, ModelRange *allowed, ModelRange *trained);

/* The argument of that name, or `otherwise`. */
double model_argument(const ModelSettings *settings, const char *name, double otherwise);

/* Whether `mode-array` lists the mode, or is not set. */
bool model_takes_mode(const ModelSettings *settings, Mode mode);

/* Sets up one harmonic of zeros, and returns those of the frequencies that the model covers. */
Frequencies model_begin_single_harmonic(const ModelSettings *settings, Frequencies frequencies,
                                        Harmonics *harmonics);
