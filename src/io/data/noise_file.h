/* Noise curves in text files. */
#pragma once

#include <glib.h>

#include "base/error.h"
#include "detector/noise_curve.h"

typedef enum { POWER_DENSITY, AMPLITUDE_DENSITY } Density;

/* Frequencies, and then one column, or one for each detector that the header names. `detector` may
 * be NULL. A design curve's name will do for a path. Refuses the other kind of density. */
bool noise_file_read(const char *path, const char *detector, Density density, NoiseCurve *curve,
                     ChorusError *error);

void digest_noise_curve(GChecksum *digest, const NoiseCurve *curve);
