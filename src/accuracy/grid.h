/* The binaries that fits are trained and verified on: sections 4.4 and 4.5 of arXiv:2409.19404. */
#pragma once

#include <glib.h>

#include "accuracy/domain.h"
#include "base/random.h"

typedef struct {
    bool aligned;         /* or else elliptical */
    FitVariable parallel; /* the ellipses' vertical axis: FIT_CHI_PAR or FIT_CHI_EFF */
    double least_mass_ratio, greatest_spin;
    double least_mass_msun, greatest_mass_msun;
    int density; /* divides the steps: in the two spin coordinates, or in all three if aligned */
    Random random;
} GridSettings;

/* The paper's. */
GridSettings grid_defaults(bool aligned);

/* Each returns an array of Parameters, of which the masses, spins and inclination are set. */
GArray *grid_training(const GridSettings *settings);

/* Points at random in the same region. */
GArray *grid_verification(const GridSettings *settings, int count);
