/* LAL samples the orbit on a grid in time, and the model depends on that grid: its last sample ends
 * the inspiral, and the splines through the samples there shape the ringdown. */
#pragma once

#include "model/phenomx/orbit.h"

/* Samples are counted from the reference frequency. LAL keeps every tenth up to `first_fine`, and
 * every one from there on. */
typedef struct {
    double step;
    long first, first_fine, last;
} OrbitGrid;

/* Where the orbit ends within one of LAL's integration steps of a sample, whether LAL reaches that
 * sample depends on how its steps happened to fall, and so on `phase`. This takes the likelier
 * outcome, or if `ask_lal`, repeats LAL's integration to find the actual one. */
OrbitGrid orbit_grid(const Orbit *orbit, const Source *source, bool ask_lal);

/* The latest sample within that time, or else the next one. */
long orbit_grid_next(const OrbitGrid *grid, long sample, double longest_time);

/* Whether LAL has a sample under that frequency. If not, it takes the MSA angles. */
bool orbit_grid_reaches(const OrbitGrid *grid, const Orbit *orbit, double frequency);
