/* How densely the masses must be drawn for no peak of the likelihood to fall between draws. */
#pragma once

#include "analysis/focus.h"
#include "detector/network.h"

/* Even parts of the first mass coordinate's range. */
enum { BANK_CELLS = 16384 };

/* A binary's winding is the root mean square, in radians, of the part of its Newtonian phase that
 * no change of time or phase absorbs. Binaries a radian apart hardly overlap. */
typedef struct {
    MassRanges ranges;
    double unit_winding; /* at a chirp mass of one Sun */
    double lightest_chirp_mass_msun;
    double edge_windings[BANK_CELLS + 1];
    /* The draws that each cell takes, and all, for the usual range of mass ratios. */
    double cell_draws[BANK_CELLS], usual_draws;
    /* For this range. It counts those that the prior would rule out. */
    double tries;
} Bank;

/* At least one mass is free. Free with g_free(). */
Bank *bank_create(const Network *network, const Coordinates *coordinates, Random random);

double bank_winding(const Bank *bank, const Parameters *binary);

/* The share of the usual draws that lie within one radian, at that winding. */
double bank_share_a_radian(const Bank *bank, double winding);
