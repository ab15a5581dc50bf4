/* Where to put a binary so that it has given SNRs, as in section IV.1 of arXiv:2506.19990. */
#pragma once

#include "analysis/snr.h"
#include "base/random.h"

/* Chooses theta_jn and the distance. It keeps ra, dec and psi if they are known and can serve, and
 * otherwise draws them. Refuses a target out of reach, and says what can be reached. */
bool place_binary(SnrMeter *meter, Snr target, Random random, Parameters *parameters, Snr *reached,
                  ChorusError *error);
