/* The co-precessing frame of IMRPhenomTPHM (Estellés et al., arXiv:2105.05872, section III). Up to
 * the peak the spins evolve at the pace of the aligned-spin orbit, and the frame follows the
 * orbit's normal with the least rotation. After it, the normal circles the total angular momentum.
 */
#pragma once

#include "base/ode.h"
#include "base/vector3.h"
#include "model/phenomt/mode_table.h"

typedef struct {
    bool precesses;
    double reference_time;
    OdePath before, after; /* the reference time */
    double final_spin;
    /* The ringdown turns `at_peak` about `axis` at one rate, and about its own z at the other. */
    Quaternion at_peak;
    Vector3 axis;
    double precession_rate, counter_rate;
} PhenomTFrame;

PhenomTFrame phenomt_frame_create(void);
void phenomt_frame_free(PhenomTFrame *frame);

/* The frame of an aligned-spin binary. */
void phenomt_frame_hold_still(PhenomTFrame *frame);

/* From `start_time`, with the binary's spins at `reference_time`. Neither is after the peak. */
bool phenomt_frame_evolve(PhenomTFrame *frame, const Ansatz *ansatz, const Binary *binary,
                          double reference_frequency_hz, double reference_time, double start_time);

/* Fills the stretch's quaternions from sample `first`, at these times of its. */
void phenomt_frame_sample(const PhenomTFrame *frame, int count, const double *times,
                          const Stretch *stretch, int first);
