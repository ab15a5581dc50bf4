/* Draws phases and arrival times, and maps the delays between detectors to the sky. */
#pragma once

#include "likelihood/arrivals.h"
#include "likelihood/batch.h"
#include "likelihood/extrinsic_prior.h"

typedef struct {
    const Network *network;
    const ExtrinsicPrior *prior;
    const Products *products;
    const Location *location;
    const Arrivals *arrivals;
    double given_direction[3], given_time_s;
} SkyContext;

/* How many detectors guide the draws. */
int sky_guiding_count(const SkyContext *context);

/* Fills the rows that a given direction reaches and the search for the signal passed over. */
void sky_reach_given_direction(const SkyContext *context, Products *products);

/* Fills the first part of each batch, from one randomly shifted quasi-random sequence. */
void sky_draw(const SkyContext *context, Random *random, int batch_count, Batch *batches);
