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
    /* Free quantities that give way to better coordinates if both of a pair are free; or -1. */
    int mass_slots[2], aligned_spin_slots[2], in_plane_spin_slots[2];
    bool follows_precession;
} Coordinates;

/* Borrows the prior. */
Coordinates coordinates_from(const ExtrinsicPrior *extrinsic, double reference_frequency_hz);

void coordinates_pack(const Coordinates *coordinates, const Point *point, Position *position);

/* Returns the Jacobian of the quantities over the coordinates: zero or NaN where the position is no
 * binary. */
double coordinates_unpack(const Coordinates *coordinates, const Position *position, Point *point);

/* The same for the free masses alone, of which there is at least one. */
double coordinates_unpack_masses(const Coordinates *coordinates, const Position *position,
                                 Point *point);

/* For the surrogate: the in-plane spins as vectors, and the line of sight as the precessing orbit
 * sees it. They do not depend on the first mass coordinate. */
int coordinates_hint_count(const Coordinates *coordinates);
void coordinates_hints(const Coordinates *coordinates, const Position *position, float *hints);

/* For an allowed position. What the extrinsic integral draws is zero. */
Parameters coordinates_binary(const Coordinates *coordinates, const Position *position);
