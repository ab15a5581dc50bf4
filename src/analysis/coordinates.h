/* The coordinates in which binaries are sampled. They straighten the posterior as far as the prior
 * allows, and leave out what is fixed or integrated. */
#pragma once

#include "likelihood/extrinsic_prior.h"
#include "sampler/target.h"

typedef struct {
    const Prior *prior;
    double reference_frequency_hz;
    Point fixed;
    int dimension;
    Quantity free[MAX_DIMENSION];
    double period[MAX_DIMENSION];
    /* Each quantity's coordinate, or -1. */
    int slot[QUANTITY_COUNT];
    /* The pairs of free quantities that give way to better coordinates; -1 where there are none. */
    int mass_slots[2], aligned_spin_slots[2], in_plane_spin_slots[2];
    bool follows_precession;
} Coordinates;

/* Borrows the prior. */
Coordinates coordinates_from(const ExtrinsicPrior *extrinsic, double reference_frequency_hz);

/* Borrows the coordinates. Its density ignores the share that constraints cut from the prior. */
Space coordinates_space(const Coordinates *coordinates);

/* For an allowed position. What the extrinsic integral draws is zero. */
Parameters coordinates_binary(const Coordinates *coordinates, const Position *position);
