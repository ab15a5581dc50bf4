/* One binary, as the stages of IMRPhenomX share it. Frequencies are in inverse total masses. */
#pragma once

#include "model/model.h"
#include "model/phenom.h"
#include "model/phenomx/lal_private.h"

typedef struct {
    Binary binary; /* the heavier body first */
    double mass_s; /* the total */
    double fraction_1, fraction_2, eta;
    Vector3 total_spin;  /* in units of the total mass squared */
    double spin_azimuth; /* of that, and so of J */
    double bin_width, reference_frequency;
    double lowest_frequency, highest_frequency; /* of the band, as far as the model reaches */
    LalBinary lal;
} Source;

/* With the remnant of aligned spins. False outside the model's domain. */
bool source_prepare(Source *source, const Binary *binary, const ModelSettings *settings,
                    LALDict *dictionary);

/* The root of the sum of the squares of the dimensionless spins' components across the normal. */
double source_in_plane_spin(const Source *source);

/* The dimensionless spin of the heavier body alone that stands for both (Hamilton et al.,
 * arXiv:2107.08876). Near equal masses the two add across the normal, with `sign` on the second. */
typedef struct {
    double along, across;
} SingleSpin;
SingleSpin source_single_spin(const Source *source, int sign);

void source_set_final_spin(Source *source, double final_spin);
