/* Strain in time, in units of the noise's standard deviation, for people to look at. */
#pragma once

#include "detector/network.h"
#include "detector/series.h"

/* The frequency below which all but a thousandth of the strains' squared SNR lies. */
double loud_band_end_hz(const Network *network);

/* Rolled off from `top_hz` to a quarter above it, so that noise there does not bury a signal. */
Series whitened_strain(const Network *network, int detector, double rate_hz, double top_hz);
