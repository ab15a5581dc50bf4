/* A signal as a sum of smoothly windowed parts, each sampled only as finely as it needs. */
#pragma once

#include "model/time_domain/time_domain.h"

/* A smooth rise from 0 to 1. */
typedef struct {
    double start, end;
} Ramp;

/* The signal times `rise` minus `fall`, at the middles of `count` steps from `start`. */
typedef struct {
    Ramp rise, fall;
    /* LAL filters a long signal and then cuts it to the segment, whereas our filter comes last. So
     * the share of a mode that the filter stops there must have no sharp edge, and rises by this.
     */
    Ramp stopped_rise;
    double start, step;
    int count;
    /* The part holds a band as wide as its sampling rate. This share of it is above zero. */
    double positive_share;
} Part;

/* Where a signal is cut to the segment, and where sampling begins. Both are the signal's own start
 * if it fits. */
typedef struct {
    double time, first_sample;
} Cut;

Cut cut_to_segment(const SignalOutline *outline, double duration_s);

/* The windows add up to one from the cut to the outline's silent time. Returns how many parts there
 * are, at most MAX_STRETCHES, or 0 for an outline that cannot be sampled. */
int partition_signal(const SignalOutline *outline, Cut cut, int highest_m, Part *parts);

double orbital_frequency_at(const SignalOutline *outline, double time);

/* The polynomial whose first four derivatives vanish at both ends. */
static inline float ramp_value(Ramp ramp, double time) {
    const float share = (float)((time - ramp.start) * (1 / (ramp.end - ramp.start)));
    const float x = larger(0, smaller(share, 1));
    const float x2 = x * x;
    return x2 * x2 * x * (126 + x * (-420 + x * (540 + x * (-315 + x * 70))));
}

static inline double part_time(const Part *part, int sample) {
    return part->start + (sample + 0.5) * part->step;
}
