/* From a time-domain model's co-precessing modes to its harmonics in the frequency domain.
 *
 * In `solve` a model calls time_domain_plan() and fills the stretches that it returns. Its
 * `observe` is time_domain_observe(). Times are in units of the total mass, from the merger. */
#pragma once

#include "base/quaternion.h"
#include "model/model.h"
#include "model/time_domain/conditioning.h"

enum { MAX_COPRECESSING_MODES = 9, MAX_STRETCHES = 8 };

/* What decides where a signal is sampled. */
typedef struct {
    double total_mass_msun;
    Conditioning conditioning;
    double start_time, end_time; /* of the series that the reference code would condition */
    double silent_time;          /* the ringdown is negligible after this, and is not sampled */
    double highest_frequency;    /* angular: that of the fastest ringdown in the inertial frame */
    /* The orbit's angular frequency at increasing times, from the start to about the merger. It is
     * interpolated linearly, and need only be right to a few per cent. */
    int track_count;
    const double *track_time, *track_frequency;
} SignalOutline;

/* Evenly spaced times, within the outline's start and end, and the arrays for the model to fill.
 * The count is a multiple of LANES. */
typedef struct {
    int count;
    double first_time, step;
    /* r h_lm / M, in the order of the modes given to time_domain_create(). h_lm turns as
     * exp(-i m phi) with the orbit, and h_l,-m is taken to be (-1)^l conj(h_lm). */
    float *real[MAX_COPRECESSING_MODES], *imag[MAX_COPRECESSING_MODES];
    /* The unit quaternion that carries the axes of the source frame onto the co-precessing ones. */
    float *w, *x, *y, *z;
} Stretch;

static inline double stretch_time(const Stretch *stretch, int sample) {
    return stretch->first_time + sample * stretch->step;
}

/* How many of its samples come before a time. */
static inline int stretch_count_before(const Stretch *stretch, double time) {
    const double count = ceil((time - stretch->first_time) / stretch->step);
    return count > 0 ? (int)fmin(count, stretch->count) : 0;
}

/* The inspiral is sampled more coarsely than the merger. Neighbouring stretches overlap. */
typedef struct {
    int count;
    Stretch stretches[MAX_STRETCHES];
} Sampling;

/* A workspace for one thread. */
typedef struct TimeDomain TimeDomain;

/* Each mode has 1 <= m <= l <= 5, and l at most 3 or m + 1. */
TimeDomain *time_domain_create(const ModelSettings *settings, int mode_count, const Mode *modes);
void time_domain_free(TimeDomain *domain);

/* No sample is earlier: as in LAL, only the last `duration_s` of a longer series is kept. This
 * reads only the outline's mass, conditioning, start and end. */
double time_domain_first_time(const TimeDomain *domain, const SignalOutline *outline);

/* NULL for an outline that is not finite, or that would take over a million samples. */
const Sampling *time_domain_plan(TimeDomain *domain, const SignalOutline *outline);

/* h+ - i hx is the sum of the inertial modes times the harmonics of spin weight -2 at polar angle
 * iota and azimuth pi/2 - phi_ref. The orders are m and -m for each m of the modes. False if a
 * sample is not finite. */
bool time_domain_observe(TimeDomain *domain, View view, Frequencies frequencies,
                         Harmonics *harmonics);
