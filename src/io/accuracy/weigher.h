/* Fitted mismatches and prior weights of a table of binaries. */
#pragma once

#include "accuracy/model_prior.h"
#include "io/table/table.h"
#include "io/text/options.h"

typedef struct ChorusWeigher {
    int count;
    ModelSettings models[MAX_MODELS]; /* only their names */
    ModelPrior *prior;
    Cosmology *cosmology;
} Weigher;

extern const OptionHelp WEIGHER_OPTIONS[];

Weigher *weigher_create(Options options, ChorusError *error);
void weigher_free(Weigher *weigher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weigher, weigher_free)

/* Fills a column for each model in both arrays. Safe in threads. */
bool weigher_weigh(const Weigher *weigher, Table *table, double *mismatches, double *weights,
                   ChorusError *error);
