/* The co-precessing frame of IMRPhenomTPHM (Estellés et al., arXiv:2105.05872, section III). Up to
 * the peak the spins evolve at the pace of the aligned-spin orbit, and the frame follows the
 * orbit's normal with the least rotation. After it, the normal circles the total angular momentum.
 */
#pragma once

#include "base/ode.h"
#include "model/phenomt/fit.h"

typedef struct {
    bool precesses;
    OdePath path;
    RingingFrame ringing;
} PhenomTFrame;

PhenomTFrame phenomt_frame_create(void);
void phenomt_frame_free(PhenomTFrame *frame);

/* From `start_time`, with the binary's spins at the fit's reference time. Where they precess, this
 * gives the fit its final spin, and holds its reference time to the peak at the latest. */
bool phenomt_frame_evolve(PhenomTFrame *frame, PhenomTFit *fit, const Ansatz *ansatz,
                          const Binary *binary, double reference_frequency_hz, double start_time);

/* Fills the stretch's quaternions. */
void phenomt_frame_sample(const PhenomTFrame *frame, const Stretch *stretch);
