/* Turns rings into directions on the sky, with what each detector sees from there. */
#pragma once

#include "likelihood/batch.h"
#include "likelihood/rings.h"

/* Fills a beam for each guiding detector. A given direction has one beam of all the detectors, and
 * its rows become those that the prior on time allows from there. */
void sky_point_beams(const SkyContext *context, Location *location, Beam *beams);

/* Fills the first part of each batch, from one sequence of rings. */
void sky_draw(const SkyContext *context, Random *random, int batch_count, Batch *batches);
