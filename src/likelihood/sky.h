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

/* How many of them have their arrival times on their tables' grids. */
int sky_on_grid_count(const SkyContext *context);

/* Fills a beam for each. A given direction has one beam of all the detectors, and its rows become
 * those that the prior on time allows from there. */
void sky_point_beams(const SkyContext *context, Location *location, Beam *beams);

/* Fills the first part of each batch, from one randomly shifted quasi-random sequence. */
void sky_draw(const SkyContext *context, Random *random, int batch_count, Batch *batches);
