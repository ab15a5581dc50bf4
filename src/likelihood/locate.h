/* Finds the arrival times, in each detector, outside which the likelihood is negligible. */
#pragma once

#include "likelihood/extrinsic_prior.h"
#include "likelihood/products.h"

typedef struct {
    int loudest_first[MAX_DETECTORS];
    Span rows[MAX_DETECTORS];
    /* Half the squared SNR of the dominant harmonic: in each detector, and in all together. */
    float peak[MAX_DETECTORS], network_peak;
    /* The most squared SNR that the prior on distance allows it in each detector. */
    float loudest[MAX_DETECTORS];
    /* By scan cell: the most that the other detectors add, within the light travel time. */
    float *support[MAX_DETECTORS];
    float *storage;
    size_t storage_capacity;
} Location;

/* Fills the products' rows at those times. An integral whose ln is below `negligible` may lose all
 * but its best times. Zero the location before its first use. */
void locate_signal(const Network *network, const ExtrinsicPrior *prior, Products *products,
                   float negligible, Location *location);
void location_free(Location *location);
