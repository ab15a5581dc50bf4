/* The ringdown that the time-domain models share: a mode's amplitude and phase in the forms of
 * Damour and Nagar (arXiv:1406.0401, equations 4 and 5), and a frame that precesses steadily. */
#pragma once

#include "base/vector3.h"
#include "model/time_domain/time_domain.h"

/* (level + rise tanh(rate t + offset)) exp(-decay t) */
typedef struct {
    double level, rise, rate, offset, decay;
} RingingAmplitude;

/* frequency t + lag ln((1 + weight exp(-rate t)) / (1 + weight)) */
typedef struct {
    double frequency, lag, rate, weight;
} RingingPhase;

static inline double ringing_amplitude(RingingAmplitude a, double t) {
    const double fall = bounded_exp((float)(-2 * (a.rate * t + a.offset)));
    return (a.level + a.rise * (2 / (1 + fall) - 1)) * bounded_exp((float)(-a.decay * t));
}

static inline double ringing_phase(RingingPhase p, double t) {
    const double settling =
        (1 + p.weight * bounded_exp((float)(-p.rate * t))) * (1 / (1 + p.weight));
    return p.frequency * t + p.lag * logf((float)settling);
}

/* The frame circles the total angular momentum at a fixed angle from it, with the least rotation.
 */
typedef struct {
    Quaternion start;
    Vector3 axis; /* in the frame, at the start */
    double rate;
} RingingFrame;

/* Fills the stretch's quaternions from `start_time` on. */
void ringing_frame_sample(const RingingFrame *frame, double start_time, const Stretch *stretch);
