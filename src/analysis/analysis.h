/* All that a run needs, with every file already read. */
#pragma once

#include <stdint.h>

#include "accuracy/model_prior.h"
#include "binary/prior.h"
#include "detector/network.h"
#include "model/model.h"

typedef struct {
    Network network;
    Prior *prior;
    int model_count;
    ModelSettings models[MAX_MODELS];
    ModelPrior *model_prior;
    double reference_frequency_hz;
    bool has_injection;
    Parameters injection;
    int effective_samples;
    int threads;
    uint64_t seed;
} Analysis;
