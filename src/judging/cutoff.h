/* The frequency that parts a signal's inspiral from its merger and ringdown: arXiv:2506.19990. */
#pragma once

#include "analysis/outcome.h"

typedef enum {
    CUTOFF_SCHWARZSCHILD, /* equation 24 */
    CUTOFF_KERR,          /* equations 25 and 26, for the remnant */
    CUTOFF_ADIABATIC,     /* section VII */
    CUTOFF_RULES,
} CutoffRule;

const char *cutoff_name(CutoffRule rule);

/* NaN where it cannot be found. */
double cutoff_hz(CutoffRule rule, const Parameters *parameters);

/* The median over a posterior. */
double cutoff_median_hz(CutoffRule rule, const Posterior *posterior);

typedef enum { INSPIRAL, RINGDOWN, SIGNAL_PARTS } SignalPart;

/* The network with only the band below the cutoff, or that from the cutoff up. It borrows the
 * strain. Refuses a cutoff that leaves nothing. */
bool network_part(const Network *whole, SignalPart part, double cutoff_hz, Network *network,
                  ChorusError *error);
void network_part_clear(Network *network);
