/* Draws the polarisation angle and the distance. Given all else, the likelihood is a Gaussian in
 * the vector (cos 2psi, sin 2psi) / distance, so both are drawn close to their posterior. */
#pragma once

#include "likelihood/batch.h"
#include "likelihood/extrinsic_prior.h"

/* Completes each batch. `given_psi` counts only where the prior says that psi is given. */
void amplitude_draw(const Network *network, const ExtrinsicPrior *prior, double given_psi,
                    Random *random, int batch_count, Batch *batches);
